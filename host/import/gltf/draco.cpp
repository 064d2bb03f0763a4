extern "C" {
#include "import/gltf/draco.h"
}

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <memory>

struct DracoMesh {
    std::unique_ptr<draco::PointCloud> mesh;
    const draco::Mesh *faces; // the same, unless it is only points
};

DracoMesh *draco_decode(Bytes bytes) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes.data), bytes.size);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!decoded.ok())
            return nullptr;
        const auto *faces = dynamic_cast<const draco::Mesh *>(decoded.value().get());
        return new DracoMesh{std::move(decoded).value(), faces};
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

uint32_t *draco_indices(const DracoMesh *mesh, size_t *count) {
    *count = mesh->faces != nullptr ? size_t{3} * mesh->faces->num_faces() : 0;
    auto *indices = static_cast<uint32_t *>(calloc(*count + 1, sizeof(uint32_t)));
    for (size_t i = 0; indices != nullptr && i < *count; i++)
        indices[i] =
            mesh->faces->face(draco::FaceIndex(static_cast<uint32_t>(i / 3)))[i % 3].value();
    return indices;
}

float *draco_attribute(const DracoMesh *mesh, uint32_t id, bool is_normalized, size_t size,
                       size_t *count) {
    const int32_t index = mesh->mesh->GetAttributeIdByUniqueId(id);
    if (index < 0)
        return nullptr;
    draco::PointAttribute *attribute = mesh->mesh->attribute(index);
    attribute->set_normalized(is_normalized);
    const auto given =
        static_cast<int8_t>(std::min(size, static_cast<size_t>(attribute->num_components())));
    *count = mesh->mesh->num_points();
    auto *values = static_cast<float *>(calloc(*count + 1, size * sizeof(float)));
    for (uint32_t i = 0; values != nullptr && i < *count; i++) {
        std::fill_n(values + i * size, size, 1.0F);
        attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(i)), given,
                                values + i * size);
    }
    return values;
}
