// Finding one's way in the JSON.
#include "import/gltf/reader.h"

size_t gltf_count(const Gltf *gltf, const char *list) {
    return json_array_size(json_object_get(gltf->root.value, list));
}

void gltf_item(const Gltf *gltf, const char *list, size_t index, GltfItem *item) {
    item->list = place_member(&gltf->root, list);
    item->place = place_element(&item->list, index);
}

bool gltf_index(const Gltf *gltf, const JsonPlace *place, const char *list, size_t *index) {
    *index = NO_ITEM;
    return !place->value || (place_size(place, index) &&
                             (*index < gltf_count(gltf, list) ||
                              FAIL_AT(place, "it refers to %s[%zu], and there are only %zu", list,
                                      *index, gltf_count(gltf, list))));
}

bool gltf_follow(const Gltf *gltf, const JsonPlace *object, const char *key, const char *list,
                 GltfItem *item) {
    const JsonPlace place = place_member(object, key);
    size_t index = NO_ITEM;
    const bool ok = gltf_index(gltf, &place, list, &index);
    gltf_item(gltf, list, index, item);
    return ok && (!place.value || fields_are_object(&item->place));
}

void gltf_extension(const JsonPlace *object, const char *name, GltfItem *item) {
    item->list = place_member(object, "extensions");
    item->place = place_member(&item->list, name);
}
