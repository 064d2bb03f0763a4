#include "import/json/reader.h"

bool read_json_material(const JsonPlace *place, Material *material) {
    int kind = 0;
    if (!field_type(place, WORDS("diffuse", "metal", "glass", "light", "pbr"), &kind))
        return false;
    const char *keys[sizeof(Material) / sizeof(double)] = {"type"};
    size_t count = 1;
    for (const MaterialParameter *parameter = material_parameters; parameter->name; parameter++) {
        if (parameter->kinds >> kind & 1)
            keys[count++] = parameter->name;
    }
    bool ok = fields_allow(place, keys) &&
              (kind != MATERIAL_LIGHT || fields_require(place, WORDS("emission")));
    *material = material_default((MaterialKind)kind);
    for (const MaterialParameter *p = material_parameters; ok && p->name; p++) {
        double *values = material_values(material, p);
        ok = p->count == 1 ? field_number(place, p->name, p->range, values)
                           : field_numbers(place, p->name, p->range, p->count, values);
    }
    material->has_alpha_test = material->opacity < 1;
    return ok;
}
