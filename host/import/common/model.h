// What the readers of models share: the way to other files, textures, and the default material.
#pragma once

#include "base/name_table.h"
#include "import/common/assets.h"
#include "import/common/options.h"
#include "import/common/strokes.h"
#include "scene/scene.h"
#include "shared.h"

#define NO_MATERIAL UINT32_MAX

typedef struct {
    Bytes bytes;
    char *name;
} EncodedImage;

typedef struct {
    const char *path;
    const cltrace_load_options *options;
    Scene *scene;
    Error *error;
    Assets assets;
    Strokes strokes; // they join the scene at the end

    // The images are decoded together at the end, on all cores.
    ARRAY(EncodedImage) images;
    NameTable bitmap_by_name;
    size_t first_bitmap, first_material;
    uint32_t default_materials[2];
} Model;

typedef bool ModelReader(Model *model);
ModelReader read_gltf, read_obj, read_ply, read_stl, read_3mf, read_with_assimp;
bool assimp_reads(const char *extension);

// Adds the file's meshes, instances, points, lines, lamps and cameras to the scene.
bool model_read(ModelReader *read, const char *path, const cltrace_load_options *options,
                Scene *scene, Error *error);

// The warning starts with the model's path.
bool model_warn(const Model *model, const char *format, ...) PRINTF_LIKE(2);

// A picture that cannot be had is named in a warning, and the textures that use it are dropped.
bool model_bitmap_from_file(Model *model, const char *referrer, Span name, uint32_t *bitmap);
bool model_knows_bitmap(const Model *model, const char *name, uint32_t *bitmap);
// Copies the bytes, unless it knows the name already.
bool model_bitmap_from_bytes(Model *model, const char *name, const void *data, size_t size,
                             uint32_t *bitmap);
// Takes over the pixels, even if it fails.
bool model_adopt_bitmap(Model *model, Bitmap pixels, uint32_t *bitmap);
// Warns of one that cannot be had, or fails if the cause is a lack of memory.
bool model_leave_texture_out(const Model *model, const Error *cause);

// A material's textures are added in a row, one with ROLE_OPACITY last.
bool model_add_texture(Model *model, Material *material, Texture texture);

// In older formats a map stands in place of its factor, which exporters leave at 0 or some grey.
void model_let_textures_decide(const Model *model, Material *material);

// Each passes over one that makes no sense. A lamp's direction is the way that it shines.
bool model_add_camera(Model *model, const char *name, CameraSpec camera);
bool model_add_lamp(Model *model, Lamp lamp);

// `extensions` are separated by spaces.
bool model_has_extension(const Model *model, const char *extensions);

// For formats that give only a colour.
Material material_plastic(Vec3 color);

// For a mesh with no material. It is white where the vertices have colours.
bool model_default_material(Model *model, bool has_colors, uint32_t *material);

// A material in the terms of OBJ and other older formats.
typedef struct {
    Vec3 diffuse, specular;
    double shininess;
} Phong;

Material material_from_phong(Phong phong);
