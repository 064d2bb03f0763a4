// Tells Python how the compiler has laid out the structs, and what options there are.
#include "core.h"

typedef struct {
    const char *owner;
    size_t owner_size;
    const char *name;
    size_t offset, size;
    const char *type; // of the member or its items, as NumPy names it; or "array"
} Member;

_Static_assert(sizeof(cltrace_array) == sizeof(cltrace_output_array), "they share a layout");

// clang-format off
// An array decays here to a pointer that is not const, as no member that is a pointer is.
#define TYPE_OF(member) _Generic(member,                                              \
    bool: "?", bool *: "?", unsigned: "I", unsigned *: "I",                           \
    unsigned long: "L", unsigned long long: "Q",                                      \
    double: "d", double *: "d", double (*)[3]: "d",                                   \
    char *: "S", char (*)[48]: "B", uint8_t *: "B", uint8_t (*)[3]: "B",              \
    cltrace_array: "array", cltrace_output_array: "array", default: "P")
#define QUOTE(name) #name
#define NAME_OF(name) QUOTE(name)
#define M(member) {NAME_OF(STRUCT), sizeof(STRUCT), #member, offsetof(STRUCT, member), \
                   sizeof(__typeof__(((STRUCT *)0)->member)), TYPE_OF(((STRUCT *)0)->member)}

static const Member members[] = {
#define STRUCT cltrace_array
    M(values), M(type), M(stride),
#undef STRUCT
#define STRUCT cltrace_settings
    M(passes), M(turn), M(light_turn),
#undef STRUCT
#define STRUCT cltrace_load_options
    M(settings), M(frame), M(frame_step), M(later_paths), M(later_path_count),
#undef STRUCT
#define STRUCT cltrace_material
    M(type), M(color), M(emission), M(roughness), M(ior), M(metallic), M(clearcoat), M(specular),
    M(specular_color), M(transmission), M(thickness), M(attenuation_color), M(attenuation_distance),
    M(clearcoat_roughness), M(sheen_color), M(sheen_roughness), M(opacity), M(alpha_cutoff),
    M(unlit), M(emits_both_ways), M(hides_back), M(anisotropy), M(anisotropy_rotation),
    M(iridescence), M(iridescence_ior), M(iridescence_thickness), M(iridescence_thickness_min),
    M(dispersion), M(diffuse_transmission), M(diffuse_transmission_color),
#undef STRUCT
#define STRUCT cltrace_texture
    M(bytes), M(width), M(height), M(channels), M(wrap), M(nearest), M(transform),
#undef STRUCT
#define STRUCT cltrace_spheres
    M(count), M(centers), M(radii), M(radius), M(colors), M(material), M(materials), M(opacities),
    M(centers_end),
#undef STRUCT
#define STRUCT cltrace_cylinders
    M(count), M(from), M(to), M(radii), M(radius), M(material), M(materials),
#undef STRUCT
#define STRUCT cltrace_quads
    M(count), M(corners), M(u), M(v), M(material), M(materials),
#undef STRUCT
#define STRUCT cltrace_mesh
    M(vertex_count), M(triangle_count), M(positions), M(normals), M(colors), M(indices),
    M(material), M(transforms), M(transform_count), M(uvs),
#undef STRUCT
#define STRUCT cltrace_light
    M(type), M(position), M(direction), M(color), M(angle), M(inner_angle), M(range),
#undef STRUCT
#define STRUCT cltrace_column
    M(name), M(numbers), M(words), M(word_size),
#undef STRUCT
#define STRUCT cltrace_table
    M(count), M(positions), M(columns), M(column_count), M(cell), M(is_periodic), M(is_in_angstroms), M(bonds),
    M(bond_count),
#undef STRUCT
#define STRUCT cltrace_rays
    M(count), M(origins), M(directions), M(limits), M(times), M(starts),
#undef STRUCT
#define STRUCT cltrace_hits
    M(distances), M(ids), M(primitives), M(normals), M(uvs),
#undef STRUCT
#define STRUCT cltrace_pixels
    M(values), M(width), M(height), M(channels),
#undef STRUCT
#define STRUCT cltrace_device_info
    M(name), M(kind), M(driver), M(memory_bytes),
#undef STRUCT
#define STRUCT cltrace_scene_info
    M(bounds),
#undef STRUCT
#define STRUCT cltrace_legend
    M(title), M(has_ramp), M(is_logarithmic), M(category_count), M(range), M(ramp), M(labels),
    M(colors), M(missing_color),
#undef STRUCT
#define STRUCT cltrace_stats
    M(device), M(rays), M(samples), M(dropped_samples), M(device_bytes), M(seconds.load),
    M(seconds.build), M(seconds.compile), M(seconds.render),
#undef STRUCT
};
// clang-format on

// Takes over the item. Without one, or without memory, it frees the list and gives NULL.
static PyObject *append(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) != 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

PyObject *core_layouts(PyObject *module, PyObject *tuple) {
    (void)module, (void)tuple;
    PyObject *list = PyList_New(0);
    for (const Member *m = members; list && m < members + sizeof members / sizeof *m; m++)
        list = append(list, Py_BuildValue("snsnns", m->owner, (Py_ssize_t)m->owner_size, m->name,
                                          (Py_ssize_t)m->offset, (Py_ssize_t)m->size, m->type));
    return list;
}

// How the items of a Python sequence become the option's text.
static const char *separator_of(cltrace_option_kind kind) {
    switch (kind) {
    case CLTRACE_OPTION_FLAG:
        return NULL;
    case CLTRACE_OPTION_LIST:
        return ";";
    case CLTRACE_OPTION_SLICE:
        return "=";
    case CLTRACE_OPTION_RESOLUTION:
    case CLTRACE_OPTION_COPIES:
        return "x";
    case CLTRACE_OPTION_SPAN:
    case CLTRACE_OPTION_RANGE:
    case CLTRACE_OPTION_SHARE:
        return ":";
    default:
        return ",";
    }
}

PyObject *core_options(PyObject *module, PyObject *tuple) {
    (void)module, (void)tuple;
    PyObject *list = PyList_New(0);
    const cltrace_option *option = NULL;
    for (size_t i = 0; list && (option = cltrace_option_at(i)); i++)
        list = append(list, Py_BuildValue("szNzz", option->name, option->alias,
                                          PyBool_FromLong(option->owner == CLTRACE_IN_SETTINGS),
                                          separator_of(option->kind), option->form));
    return list;
}
