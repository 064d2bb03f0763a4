/* cltrace: a path tracer for any OpenCL device.
 *
 * Load or build a scene, open a device, render, and write or read the image. The library never
 * prints or exits, and keeps no global state. A function that can fail returns a status and, if
 * `error` is not NULL, leaves there a message for the user.
 *
 * Use each handle from one thread at a time. Threads with devices of their own may render at once,
 * and may share a scene that none of them changes.
 *
 * Later versions take their new members out of `reserved`, so leave that as it is. No struct
 * changes its size.
 */
#ifndef CLTRACE_CLTRACE_H
#define CLTRACE_CLTRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLTRACE_VERSION "0.3.0"
#define CLTRACE_API __attribute__((visibility("default")))

typedef enum {
    CLTRACE_OK,
    CLTRACE_BAD_ARGUMENT,  /* a wrong setting or a null pointer */
    CLTRACE_BAD_INPUT,     /* a file that is missing, broken or past a limit */
    CLTRACE_CANNOT_WRITE,  /* the file is as it was before */
    CLTRACE_DEVICE_FAILED, /* no such device, or an OpenCL call failed */
    CLTRACE_OUT_OF_MEMORY
} cltrace_status;

typedef struct {
    cltrace_status status;
    char message[1024];
} cltrace_error;

/* That of the library in use, which may be later than CLTRACE_VERSION. */
CLTRACE_API const char *cltrace_version(void);

/* Scenes */

typedef struct cltrace_scene cltrace_scene;

typedef enum {
    CLTRACE_VIRIDIS,
    CLTRACE_PLASMA,
    CLTRACE_MAGMA,
    CLTRACE_INFERNO,
    CLTRACE_CIVIDIS,
    CLTRACE_COOLWARM
} cltrace_colormap;

typedef enum {
    CLTRACE_SCALE_AUTO, /* categories for types and words, and else linear */
    CLTRACE_SCALE_LINEAR,
    CLTRACE_SCALE_LOG,
    CLTRACE_SCALE_CATEGORIES
} cltrace_color_scale;

#define CLTRACE_USUAL_FPS 24

typedef struct {
    uint64_t frame;    /* of a trajectory, from 0 */
    double radius;     /* of every particle, in the file's units; NaN goes by element */
    bool count_frames; /* read a trajectory to its end, for cltrace_scene_write_info */
    double color[3];   /* of surfaces with no material of their own; NaN is the default */
    bool ignore_file_lights;
    /* Files that the input refers to must lie under this folder. With NULL, those of a model must
     * lie under its own folder, or under one beside that called "textures" or "materials". */
    const char *asset_root;

    /* For particles. They are selected, wrapped, replicated and sliced, in that order. */
    const char *select; /* types or elements, separated by commas; NULL keeps all */
    bool wrap;
    uint32_t replicate[3];
    double slice[3][2];    /* the least and the most x, y and z; NaN is no limit */
    const char *color_by;  /* a column's name, or NULL */
    double color_range[2]; /* NaN goes by the values */
    cltrace_colormap colormap;
    bool cell, bonds;

    /* For models. With none of `animation`, `time` and `frame`, one is as it was saved. */
    const char *variant;   /* of its materials, or NULL */
    const char *animation; /* a name, or a number from 0; NULL is the first */
    double time;           /* in seconds; NaN is `frame` / `fps` */
    double fps;            /* NaN is 24 */
    bool only_file_lights; /* never the studio */
    bool normalize;        /* into a unit cube at the origin */
    /* Those that it will be rendered with, or NULL. Whether its own lights are enough is judged
     * from their camera. */
    const struct cltrace_settings *settings;

    const char *format;   /* an extension, for a name that does not tell; or NULL */
    const char *topology; /* the file with the atoms of a bare trajectory, or NULL */
    /* For a sequence. */
    uint64_t frame_step;            /* 0 is 1 */
    const char *const *later_paths; /* files that go on with the frames of the first */
    size_t later_path_count;

    /* For particles again, as on the command line; each may be NULL. Several of a kind have
     * semicolons or line ends between them. */
    const char *where;       /* "not water and z < 20" */
    const char *style;       /* "water: opacity=0.2; residue == LIG: bonds=on" */
    const char *bond_cutoff; /* "Ti-O:2.2; 1.8" */
    cltrace_color_scale color_scale;

    uint32_t max_texture_size; /* larger textures are scaled down to this side; 0 is no limit */
    bool blank_textures; /* each is one white texel, for a scene that is only to be described */
    uint64_t reserved[32];
} cltrace_load_options;

CLTRACE_API cltrace_load_options cltrace_default_load_options(void);

/* The extension chooses the reader. `options` may be NULL. */
CLTRACE_API cltrace_status cltrace_scene_load(const char *path, const cltrace_load_options *options,
                                              cltrace_scene **scene, cltrace_error *error);
/* The bouncing spheres. */
CLTRACE_API cltrace_status cltrace_scene_demo(cltrace_scene **scene, cltrace_error *error);
CLTRACE_API void cltrace_scene_free(cltrace_scene *scene);

/* Replaces the environment with a latitude-longitude map: .hdr, .exr or .pfm. */
CLTRACE_API cltrace_status cltrace_scene_load_environment(cltrace_scene *scene, const char *path,
                                                          cltrace_error *error);
/* Replaces it with that of another scene. A map is not copied, and lasts while any scene has it. */
CLTRACE_API cltrace_status cltrace_scene_share_environment(cltrace_scene *scene,
                                                           const cltrace_scene *other,
                                                           cltrace_error *error);

/* What the reader had to guess or leave out. Returns NULL after the last. */
CLTRACE_API const char *cltrace_scene_warning(const cltrace_scene *scene, size_t index);

typedef struct {
    uint64_t spheres, triangles, cylinders, planes; /* a quad is two triangles */
    uint64_t materials, lights;
    uint64_t frames;       /* in the file; 0 if they were not counted */
    double bounds[2][3];   /* the least and most of all but planes; NaN if there is nothing */
    bool only_file_lights; /* light this model, whether that was asked for or not */
    uint64_t reserved[31];
} cltrace_scene_info;

CLTRACE_API cltrace_scene_info cltrace_scene_describe(const cltrace_scene *scene);

/* Of the object with that id, as in the camera file; NULL if it has none. */
CLTRACE_API const char *cltrace_scene_object_name(const cltrace_scene *scene, uint32_t id);

/* Its strings are empty where they do not apply, and last as long as the scene has the particle. */
typedef struct {
    const char *element;  /* its symbol */
    const char *type;     /* where the file gives no element */
    const char *category; /* the word that colours it, such as its chain */
    double center[3], radius;
    uint64_t reserved[8];
} cltrace_particle_info;

/* For a scene that is one particle file, by the id that the id pass or a hit gives. */
CLTRACE_API cltrace_status cltrace_scene_describe_particle(const cltrace_scene *scene, uint32_t id,
                                                           cltrace_particle_info *info,
                                                           cltrace_error *error);
/* The name of a column of the scene's first particle file, from 0; NULL after the last. */
CLTRACE_API const char *cltrace_scene_column(const cltrace_scene *scene, size_t index);

/* Poses the animation that a model was loaded with. From then on, one framing and one floor serve
 * all its times. A renderer refits its trees. A scene with no animation stays as it is. */
CLTRACE_API cltrace_status cltrace_scene_set_time(cltrace_scene *scene, double seconds,
                                                  cltrace_error *error);

/* The frames of a particle file from options->frame up to, but without, `end`, by
 * options->frame_step. An `end` of UINT64_MAX - n leaves out the last n. They share one framing,
 * one radius and one colour range, for which some or all are read ahead. The options' strings must
 * last until it is closed. */
typedef struct cltrace_sequence cltrace_sequence;
CLTRACE_API cltrace_status cltrace_sequence_open(const char *path,
                                                 const cltrace_load_options *options, uint64_t end,
                                                 cltrace_sequence **sequence, cltrace_error *error);
/* The `end` that was asked for, or less if the file has fewer whole frames. */
CLTRACE_API uint64_t cltrace_sequence_end(const cltrace_sequence *sequence);
CLTRACE_API cltrace_status cltrace_sequence_next(cltrace_sequence *sequence, cltrace_scene **scene,
                                                 cltrace_error *error);
CLTRACE_API void cltrace_sequence_close(cltrace_sequence *sequence);

/* Building and editing. These work on a scene that was loaded too. Arrays are copied, and a call
 * that fails changes nothing. A renderer then redoes only what has changed. */

/* An empty scene. The studio lights it while it has no sky, no light and no object that emits. Its
 * material 0 is diffuse mid-grey. */
CLTRACE_API cltrace_status cltrace_scene_create(cltrace_scene **scene, cltrace_error *error);

typedef enum {
    CLTRACE_DIFFUSE,
    CLTRACE_METAL,
    CLTRACE_GLASS,
    CLTRACE_LIGHT,
    CLTRACE_PBR
} cltrace_material_type;

/* As in a scene file, which says what each type reads. Colours are linear RGB. Start from
 * cltrace_default_material(). In one that starts zeroed, 0 is the default from `specular` on. */
typedef struct {
    cltrace_material_type type;
    double color[3];            /* from 0 to 1 */
    double emission[3];         /* of a light or pbr */
    double roughness;           /* from 0 to 1 */
    double ior;                 /* from 0.1 to 10 */
    double metallic, clearcoat; /* of pbr, from 0 to 1 */
    double specular, specular_color[3];
    double transmission, thickness, attenuation_color[3], attenuation_distance;
    double clearcoat_roughness, sheen_color[3], sheen_roughness;
    double opacity;       /* the share of rays that the surface stops */
    double alpha_cutoff;  /* the opacity from which it stops all, and below which none; or -1 */
    bool unlit;           /* it shows its colour, whatever the light */
    bool emits_both_ways; /* and not only from the front */
    bool hides_back;      /* of a mesh, from the camera */
    bool has_defaults;    /* cltrace_default_material made it */
    double anisotropy, anisotropy_rotation; /* the second in degrees */
    double iridescence, iridescence_ior;
    double iridescence_thickness, iridescence_thickness_min; /* in nanometres */
    double dispersion;                                       /* of glass or pbr */
    double diffuse_transmission, diffuse_transmission_color[3];
    uint64_t reserved[37];
} cltrace_material;

CLTRACE_API cltrace_material cltrace_default_material(cltrace_material_type type);
/* `index` is its handle. */
CLTRACE_API cltrace_status cltrace_scene_add_material(cltrace_scene *scene,
                                                      const cltrace_material *material,
                                                      uint32_t *index, cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_get_material(const cltrace_scene *scene, uint32_t index,
                                                      cltrace_material *material,
                                                      cltrace_error *error);
/* It keeps its textures. */
CLTRACE_API cltrace_status cltrace_scene_set_material(cltrace_scene *scene, uint32_t index,
                                                      const cltrace_material *material,
                                                      cltrace_error *error);
/* Objects that still have it turn mid-grey. */
CLTRACE_API cltrace_status cltrace_scene_remove_material(cltrace_scene *scene, uint32_t index,
                                                         cltrace_error *error);

typedef enum { CLTRACE_REPEAT, CLTRACE_CLAMP, CLTRACE_MIRROR } cltrace_wrap;

/* Start the structs from here to the devices zeroed. */
typedef struct {
    const uint8_t *bytes; /* rows from the top; sRGB for colours, and linear for the rest */
    uint32_t width, height;
    uint32_t channels; /* 1, 3 or 4. The fourth of "color" is opacity. Others are read as in glTF */
    cltrace_wrap wrap[2];
    bool nearest;
    const double *transform; /* two rows of three numbers, applied to (u, v, 1); may be NULL */
    uint64_t reserved[8];
} cltrace_texture;

/* On meshes, it scales the member of that name: color, emission, roughness, metallic, specular,
 * specular_color, transmission, clearcoat, clearcoat_roughness, sheen_color, sheen_roughness,
 * opacity, anisotropy, iridescence, diffuse_transmission or diffuse_transmission_color. That of
 * anisotropy has a direction in red and green, unless it is grey. That of iridescence_thickness
 * goes to it from iridescence_thickness_min. "normal" and "clearcoat_normal" are normal maps. NULL
 * removes it. */
CLTRACE_API cltrace_status cltrace_scene_set_texture(cltrace_scene *scene, uint32_t material,
                                                     const char *name,
                                                     const cltrace_texture *texture,
                                                     cltrace_error *error);

typedef enum { CLTRACE_FLOAT, CLTRACE_DOUBLE } cltrace_number_type;

typedef struct {
    const void *values; /* NULL for an array that is left out */
    cltrace_number_type type;
    size_t stride; /* bytes from one item to the next; 0 if they are packed */
} cltrace_array;

/* Each sphere, cylinder, quad, plane, copy of a mesh and added file gets the next id, from 1 in a
 * new scene. The id pass and hits show them. An object is the spheres, cylinders or quads of one
 * call, the particles of a file, or any other one thing with an id. Any of its ids is its handle.
 */

/* The first id that the last call gave out. */
CLTRACE_API uint32_t cltrace_scene_last_object(const cltrace_scene *scene);

typedef struct {
    size_t count;          /* up to 500 million in a scene */
    cltrace_array centers; /* x, y and z */
    cltrace_array radii;   /* may be left out, for `radius` */
    double radius;         /* a negative one turns the sphere inside out */
    cltrace_array colors;  /* linear RGB, for diffuse spheres; may be left out, for `material` */
    uint32_t material;
    /* Each of these may be left out. */
    const uint32_t *materials; /* in place of `material` and `colors` */
    cltrace_array opacities;   /* they scale the material's, in steps of 1/127 */
    cltrace_array centers_end; /* at time 1, for motion blur */
    uint64_t reserved[16];
} cltrace_spheres;

CLTRACE_API cltrace_status cltrace_scene_add_spheres(cltrace_scene *scene,
                                                     const cltrace_spheres *spheres,
                                                     cltrace_error *error);
/* The count must be the same. What is left out stays, as does the radius if it is 0; `material` is
 * not read. */
CLTRACE_API cltrace_status cltrace_scene_set_spheres(cltrace_scene *scene, uint32_t object,
                                                     const cltrace_spheres *spheres,
                                                     cltrace_error *error);

typedef struct {
    size_t count;
    cltrace_array from, to; /* the ends, which are open */
    cltrace_array radii;    /* may be left out, for `radius` */
    double radius;
    uint32_t material;
    const uint32_t *materials; /* may be NULL, for `material` */
    uint64_t reserved[16];
} cltrace_cylinders;

typedef struct {
    size_t count;
    cltrace_array corners, u, v; /* the front faces the cross product of the edges u and v */
    uint32_t material;
    const uint32_t *materials; /* may be NULL, for `material` */
    uint64_t reserved[16];
} cltrace_quads;

CLTRACE_API cltrace_status cltrace_scene_add_cylinders(cltrace_scene *scene,
                                                       const cltrace_cylinders *cylinders,
                                                       cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_add_quads(cltrace_scene *scene, const cltrace_quads *quads,
                                                   cltrace_error *error);
/* These replace as many as the object has. */
CLTRACE_API cltrace_status cltrace_scene_set_cylinders(cltrace_scene *scene, uint32_t object,
                                                       const cltrace_cylinders *cylinders,
                                                       cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_set_quads(cltrace_scene *scene, uint32_t object,
                                                   const cltrace_quads *quads,
                                                   cltrace_error *error);

typedef struct {
    size_t vertex_count, triangle_count;
    cltrace_array positions;
    cltrace_array normals; /* may be left out, for flat faces */
    cltrace_array colors;  /* linear RGB that scales the material's; may be left out */
    /* Three for each triangle, anticlockwise from the front. NULL takes the vertices in order. */
    const uint32_t *indices;
    uint32_t material;
    /* For each copy, three rows of four numbers, with the translation last. The copies share their
     * memory. NULL places the mesh once, as it is. */
    const double *transforms;
    size_t transform_count;
    cltrace_array uvs; /* two numbers each, from a texture's top left; may be left out */
    uint64_t reserved[16];
} cltrace_mesh;

CLTRACE_API cltrace_status cltrace_scene_add_mesh(cltrace_scene *scene, const cltrace_mesh *mesh,
                                                  cltrace_error *error);
/* Replaces the vertices and triangles, for all copies. The material and transforms are not read. */
CLTRACE_API cltrace_status cltrace_scene_set_mesh(cltrace_scene *scene, uint32_t object,
                                                  const cltrace_mesh *mesh, cltrace_error *error);

/* An infinite one. */
CLTRACE_API cltrace_status cltrace_scene_add_plane(cltrace_scene *scene, const double point[3],
                                                   const double normal[3], uint32_t material,
                                                   cltrace_error *error);

/* The meshes of a model, or the particles of a file, as one object. `options` and `transform`,
 * which is as a mesh's, may be NULL. */
CLTRACE_API cltrace_status cltrace_scene_add_file(cltrace_scene *scene, const char *path,
                                                  const cltrace_load_options *options,
                                                  const double transform[12], cltrace_error *error);

/* Puts it where the transform takes it from the place at which it was added. Spheres and cylinders
 * need the same scale along each axis. */
CLTRACE_API cltrace_status cltrace_scene_move_object(cltrace_scene *scene, uint32_t object,
                                                     const double transform[12],
                                                     cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_set_object_material(cltrace_scene *scene, uint32_t object,
                                                             uint32_t material,
                                                             cltrace_error *error);
/* For the camera file. */
CLTRACE_API cltrace_status cltrace_scene_name_object(cltrace_scene *scene, uint32_t object,
                                                     const char *name, cltrace_error *error);
/* The others keep their ids. */
CLTRACE_API cltrace_status cltrace_scene_remove_object(cltrace_scene *scene, uint32_t object,
                                                       cltrace_error *error);

typedef enum { CLTRACE_POINT, CLTRACE_SPOT, CLTRACE_SUN } cltrace_light_type;

typedef struct {
    cltrace_light_type type;
    double position[3];
    double direction[3]; /* of a spot's axis, or toward the sun */
    double color[3];     /* the irradiance, which for a point or spot is that at distance 1 */
    double angle;        /* the full width of a spot's cone or the sun's disc, in degrees */
    double inner_angle;  /* the full width within which a spot does not fade */
    double range;        /* at which a point or spot has faded to nothing; 0 for none */
    uint64_t reserved[8];
} cltrace_light;

CLTRACE_API cltrace_status cltrace_scene_add_light(cltrace_scene *scene, const cltrace_light *light,
                                                   cltrace_error *error);
/* The handle of the last that was added. They count from 0, a file's own first. */
CLTRACE_API uint32_t cltrace_scene_last_light(const cltrace_scene *scene);
CLTRACE_API cltrace_status cltrace_scene_get_light(const cltrace_scene *scene, uint32_t index,
                                                   cltrace_light *light, cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_set_light(cltrace_scene *scene, uint32_t index,
                                                   const cltrace_light *light,
                                                   cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_remove_light(cltrace_scene *scene, uint32_t index,
                                                      cltrace_error *error);

/* Replaces the environment with a gradient of radiance. */
CLTRACE_API cltrace_status cltrace_scene_set_sky(cltrace_scene *scene, const double bottom[3],
                                                 const double top[3], cltrace_error *error);
/* Replaces it with a latitude-longitude map of linear RGB, in rows from the top. */
CLTRACE_API cltrace_status cltrace_scene_set_environment_map(cltrace_scene *scene,
                                                             cltrace_array rgb, uint32_t width,
                                                             uint32_t height, cltrace_error *error);

/* Devices */

typedef struct cltrace_device cltrace_device;

typedef struct {
    char name[256];
    char kind[16]; /* "GPU", "accelerator" or "CPU" */
    char driver[260];
    uint64_t memory_bytes;
    uint64_t reserved[16];
} cltrace_device_info;

/* Describes up to `capacity` devices, GPUs first, and sets `count` to how many it wrote. Fails if
 * there is no device. */
CLTRACE_API cltrace_status cltrace_list_devices(cltrace_device_info *devices, size_t capacity,
                                                size_t *count, cltrace_error *error);
/* `selector` is an index in that list or part of a name; several of those with commas between, or
 * "all", which leaves out CPUs beside a GPU, to share each render; or "reference" for the CPU
 * reference. NULL is the first device. A device keeps its threads, buffers and compiled kernels
 * until it is closed. */
CLTRACE_API cltrace_status cltrace_device_open(const char *selector, cltrace_device **device,
                                               cltrace_error *error);
CLTRACE_API void cltrace_device_close(cltrace_device *device);
CLTRACE_API const char *cltrace_device_name(const cltrace_device *device);

/* Settings */

typedef enum {
    CLTRACE_VIEW_DEFAULT, /* the scene's camera, or a framed three-quarter view */
    CLTRACE_VIEW_FRONT,
    CLTRACE_VIEW_BACK,
    CLTRACE_VIEW_LEFT,
    CLTRACE_VIEW_RIGHT,
    CLTRACE_VIEW_TOP,
    CLTRACE_VIEW_BOTTOM,
    CLTRACE_VIEW_ISO,
    CLTRACE_VIEW_AUTO /* the three-quarter view */
} cltrace_view;

typedef enum { CLTRACE_AXIS_DEFAULT, CLTRACE_AXIS_X, CLTRACE_AXIS_Y, CLTRACE_AXIS_Z } cltrace_axis;
typedef enum { CLTRACE_ENV_DEFAULT, CLTRACE_ENV_STUDIO, CLTRACE_ENV_NONE } cltrace_env;

typedef enum {
    CLTRACE_TONEMAP_DEFAULT, /* none for a scene file, neutral for other inputs */
    CLTRACE_TONEMAP_NONE,
    CLTRACE_TONEMAP_NEUTRAL,
    CLTRACE_TONEMAP_AGX
} cltrace_tonemap;

typedef enum { CLTRACE_BVH_SAH, CLTRACE_BVH_MEDIAN } cltrace_bvh;
typedef enum { CLTRACE_PROFILE_AUTO, CLTRACE_PROFILE_CPU, CLTRACE_PROFILE_GPU } cltrace_profile;
typedef enum {
    CLTRACE_SCHEDULE_AUTO,
    CLTRACE_SCHEDULE_QUEUE,
    CLTRACE_SCHEDULE_PIXEL,
    CLTRACE_SCHEDULE_FIXED,
    CLTRACE_SCHEDULE_STAGED
} cltrace_schedule;

typedef enum {
    CLTRACE_PASS_COLOR,  /* linear RGB; always rendered */
    CLTRACE_PASS_DEPTH,  /* along the camera's forward axis; 0 where nothing is hit */
    CLTRACE_PASS_ID,     /* 1 + the object's index; 0 where nothing is hit */
    CLTRACE_PASS_NORMAL, /* in the scene's axes; the mean over the samples, with 0 for a miss */
    CLTRACE_PASS_ALBEDO, /* the surface's colour, likewise */
    /* These can only be written, as .png. */
    CLTRACE_PASS_MASK,   /* 255 where something is hit */
    CLTRACE_PASS_DEPTH16 /* in whole steps, of a size that the PNG and the camera file record */
} cltrace_pass;

typedef struct cltrace_image cltrace_image;
typedef struct cltrace_guard cltrace_guard; /* see command.h */

/* Start from cltrace_default_settings(), in which counts are 0 and
 * real numbers NaN, which leaves each to the scene or the device. */
typedef struct cltrace_settings {
    uint32_t width, height; /* pixels, up to 65,535 */
    uint32_t samples;       /* for each pixel, up to 1e9 */
    uint32_t max_depth;     /* segments in a path, up to 10,000 */
    uint64_t seed;
    uint32_t passes; /* 1 << pass, for each that is wanted */

    double from[3], at[3], up[3]; /* in the scene's own coordinates */
    double fov;                   /* vertical, in degrees, up to 179 */
    double aperture, focus;       /* the lens's diameter, and the distance to the sharp plane */
    double shutter[2];            /* the times at which it opens and closes */
    const char *camera;           /* the name of one in the file */
    cltrace_axis up_axis;         /* for framing, the environment and the floor */
    cltrace_view view;
    bool orthographic;
    double margin; /* the share of the image left free on each side of a framed view, up to 0.45 */

    bool transparent; /* the colour pass gets alpha, premultiplied, and no background */
    bool no_floor;
    cltrace_env env;
    double env_strength;
    double env_rotate; /* degrees about the up axis */
    double clamp;      /* the most that twice-bounced light may add to a sample; biased */

    /* For 8-bit files. */
    cltrace_tonemap tonemap;
    bool legend;     /* a key to the particles' colours */
    double exposure; /* in stops */

    /* These change the speed, and the picture only by rounding. */
    cltrace_bvh bvh;
    cltrace_profile profile;
    cltrace_schedule schedule;
    uint32_t node_width; /* 2, 4, 8 or 16 */
    uint32_t leaf_width; /* 1, 2, 4, 8 or 16 */
    uint32_t group_size; /* up to 1,024; lowered to what the device allows */

    /* Called on the thread that asked for the render, with a share from 0 to 1. */
    void (*progress)(double share_done, void *context);
    void *progress_context;

    bool compressed_nodes; /* tuning: boxes of bytes; the node width must not be 2 */

    double view_height; /* makes the view orthographic, and this many units tall */
    double shift[2]; /* of the camera's axis from the image's middle, right and down, in heights */
    double pixel_aspect; /* a pixel's width over its height */
    /* Degrees, anticlockwise from above, by which the camera goes round the point that it looks at.
     * With any turn, even 0, a framed view leaves room for all turns. */
    double turn;
    uint32_t crop[4]; /* x, y, width and height, from the top left */

    /* With these, `samples` is the most. */
    double noise;      /* a pixel stops at this relative standard error, from 0.0001 to 1 */
    double time_limit; /* seconds of sampling; each pixel gets 4 samples in any case */

    /* These make a partial image, which can be added to others. */
    uint32_t sample_range[2]; /* only from the first sample up to, but without, the second */
    uint32_t part, parts;     /* only that one, from 0, of so many equal shares of the samples */

    /* A file to go on from if it exists, and to save to at intervals and at the end. Only one
     * render can use it at a time. A save that fails gives the image a warning. */
    const char *checkpoint;
    double checkpoint_seconds;

    /* Called after `progress`, with the same context, and with the image so far, which lasts until
     * it returns. If it returns false, the render ends soon and succeeds with what it has. The
     * devices go on meanwhile. Reading or writing the image fetches its pixels from them. */
    bool (*keep_going)(const cltrace_image *so_far, void *context);

    cltrace_guard *guard; /* lets cltrace_guard_abandon clean up after the checkpoint */
    bool unbiased;        /* only estimators that have no bias at any number of samples */
    /* Linear RGB from 0 to 1, which the camera sees behind the subject. No tone map changes it. */
    double background[3];
    double clip[2]; /* the depths between which the camera sees; 0 is no limit */
    double
        elevation; /* of a framed view, in degrees; it then leaves room for views from all sides */
    double light_turn; /* degrees, as `turn`, by which the sky and the suns go round */
    /* For 8-bit files. */
    const char *legend_title; /* NULL is the column's name */
    bool axes, scale_bar;

    /* Work is cut small, so that `keep_going` is heeded within milliseconds. No pixel changes. */
    bool responsive;
    uint64_t reserved[54];
} cltrace_settings;

CLTRACE_API cltrace_settings cltrace_default_settings(void);
/* Takes the camera and the image's size from a file that cltrace_image_write_camera wrote, or one
 * like it. Those of the settings that are set already stay. */
CLTRACE_API cltrace_status cltrace_settings_read_camera(cltrace_settings *settings,
                                                        const char *path, cltrace_error *error);
/* The same for a file that may hold a list of cameras. Each gets a copy of the settings. Release
 * the list with free(). */
CLTRACE_API cltrace_status cltrace_settings_read_cameras(const cltrace_settings *settings,
                                                         const char *path, cltrace_settings **list,
                                                         size_t *count, cltrace_error *error);

/* The checks of cltrace_render that need no scene. */
CLTRACE_API cltrace_status cltrace_check_settings(const cltrace_settings *settings,
                                                  cltrace_error *error);

/* Fills in what the settings leave to the scene and to framing, such as the size and the camera. */
CLTRACE_API cltrace_status cltrace_scene_resolve(const cltrace_scene *scene,
                                                 cltrace_settings *settings, cltrace_error *error);

/* Rendering */

/* The same scene, settings and device give the same pixels. `settings` may be NULL. */
CLTRACE_API cltrace_status cltrace_render(cltrace_device *device, const cltrace_scene *scene,
                                          const cltrace_settings *settings, cltrace_image **image,
                                          cltrace_error *error);

/* Keeps a scene on a device for many renders, which give the same pixels as new renderers would. A
 * change of camera, sky, light or material keeps the trees. Shapes that have moved are refitted
 * into them, until building anew is better. The device and the scene must outlive it. */
typedef struct cltrace_renderer cltrace_renderer;

CLTRACE_API cltrace_status cltrace_renderer_create(cltrace_device *device,
                                                   const cltrace_scene *scene,
                                                   cltrace_renderer **renderer,
                                                   cltrace_error *error);
CLTRACE_API void cltrace_renderer_free(cltrace_renderer *renderer);
CLTRACE_API cltrace_status cltrace_renderer_render(cltrace_renderer *renderer,
                                                   const cltrace_settings *settings,
                                                   cltrace_image **image, cltrace_error *error);

/* Renders for about so many seconds, and at least until each pixel has samples. It goes on from the
 * last step unless the scene has changed, or a setting other than the look, the tuning or more
 * samples. `image` belongs to the renderer, and lasts until its next call. The steps end in the
 * pixels of one render. They take no checkpoint. */
CLTRACE_API cltrace_status cltrace_renderer_step(cltrace_renderer *renderer,
                                                 const cltrace_settings *settings, double seconds,
                                                 const cltrace_image **image, cltrace_error *error);

/* Builds the tree now, for a render with these settings. This, and creating and freeing a renderer,
 * may be done on one thread while another renders a different renderer on the same device. If it
 * fails, as for lack of room beside that one, a render may still succeed. */
CLTRACE_API cltrace_status cltrace_renderer_prepare(cltrace_renderer *renderer,
                                                    const cltrace_settings *settings,
                                                    cltrace_error *error);
/* What its scene takes on a device; 0 until the tree is built. */
CLTRACE_API uint64_t cltrace_renderer_bytes(const cltrace_renderer *renderer);

typedef struct {
    double origin[3];
    double direction[3]; /* of any length; distances are multiples of it */
    double limit;        /* only nearer hits count; 0 is no limit */
    double time;         /* within the shutter's, if anything moves */
    double start;        /* only farther hits count */
} cltrace_ray;

typedef struct {
    double distance;
    uint32_t id;          /* as in the id pass; 0 for a miss */
    uint32_t primitive;   /* the triangle in its mesh, or the sphere in its object; otherwise 0 */
    float normal[3];      /* the shape's own, of unit length, on the side that the ray came from */
    float coordinates[2]; /* the weights of a triangle's second and third corner, or of a quad's
                             edges */
    float uv[2];          /* of a mesh that has them; otherwise the coordinates */
} cltrace_hit;

typedef enum {
    CLTRACE_CLOSEST_HIT,
    CLTRACE_ANY_HIT /* quicker; a blocked ray gets the id 1, and nothing else */
} cltrace_query;

/* Traces rays on the first of the devices, with the shutter of the last render. It works in floats,
 * so start a ray that leaves a mesh a little above it. Opacity under a half lets a ray pass.
 * If a ray is refused, the hits of the rays before it may have been written. */
CLTRACE_API cltrace_status cltrace_renderer_trace(cltrace_renderer *renderer,
                                                  const cltrace_ray *rays, size_t count,
                                                  cltrace_query query, cltrace_hit *hits,
                                                  cltrace_error *error);

/* The members of cltrace_ray as arrays, of floats or doubles. The last three may be left out. */
typedef struct {
    size_t count;
    cltrace_array origins, directions, limits, times, starts;
    uint64_t reserved[8];
} cltrace_rays;

typedef struct {
    void *values;             /* NULL if they are not wanted, which can save time */
    cltrace_number_type type; /* ids and primitives are uint32_t, whatever it says */
    size_t stride;
} cltrace_output_array;

typedef struct {
    cltrace_output_array distances, ids, primitives, normals, coordinates, uvs;
    uint64_t reserved[16];
} cltrace_hits;

/* The general form, of which cltrace_renderer_trace is one case. */
CLTRACE_API cltrace_status cltrace_renderer_trace_arrays(cltrace_renderer *renderer,
                                                         const cltrace_rays *rays,
                                                         cltrace_query query,
                                                         const cltrace_hits *hits,
                                                         cltrace_error *error);

typedef struct {
    bool agrees;
    char text[4096]; /* lines for a bug report: the build, the device, and each check's result */
} cltrace_self_test;

/* Traces and renders a small scene on each of the devices, and compares that with the CPU
 * reference. Of `settings`, which may be NULL, only the tuning is used. A device that fails or
 * disagrees is no error: the result tells of it. */
CLTRACE_API cltrace_status cltrace_device_self_test(cltrace_device *device,
                                                    const cltrace_settings *settings,
                                                    cltrace_self_test *result,
                                                    cltrace_error *error);

typedef struct {
    bool agrees;      /* every form was right, and the fastest were saved */
    char text[32768]; /* the self-test's lines, and a table of the forms' speeds */
} cltrace_tuning;

/* Times the forms of the kernels on each of the devices, checks each form against the reference,
 * and saves the fastest for that device and driver. Later renders use it, in any process, as far as
 * their settings leave the tuning open. Of `settings`, which may be NULL, `progress` is used, and
 * the tuning, which then holds for each form that is tried. */
CLTRACE_API cltrace_status cltrace_device_tune(cltrace_device *device,
                                               const cltrace_settings *settings,
                                               cltrace_tuning *result, cltrace_error *error);

/* Images */

CLTRACE_API void cltrace_image_free(cltrace_image *image);
/* For keeping or denoising the image of a step. Of `settings`, which may be NULL, only the tone map
 * and the exposure are used. */
CLTRACE_API cltrace_status cltrace_image_copy(const cltrace_image *image,
                                              const cltrace_settings *settings,
                                              cltrace_image **copy, cltrace_error *error);

/* What went wrong without ending the render, such as the loss of a device; or NULL. */
CLTRACE_API const char *cltrace_image_warning(const cltrace_image *image);
/* Whether every pixel has a sample. Only a render that is stopped early lacks some. */
CLTRACE_API bool cltrace_image_is_whole(const cltrace_image *image);
/* Whether it is black or clear throughout, or shows only the studio's backdrop. */
CLTRACE_API bool cltrace_image_is_blank(const cltrace_image *image);

typedef struct {
    const float *values; /* rows from the top; NULL if the pass was not rendered */
    uint32_t width, height, channels;
} cltrace_pixels;

/* The values belong to the image. */
CLTRACE_API cltrace_pixels cltrace_image_pixels(const cltrace_image *image, cltrace_pass pass);

/* The colour as an 8-bit file would have it: tone-mapped sRGB, with straight alpha if the colour
 * pass has any. `size` is the room in `bytes`, which need one for each value of that pass. */
CLTRACE_API cltrace_status cltrace_image_bytes(const cltrace_image *image, uint8_t *bytes,
                                               size_t size, cltrace_error *error);

/* The extension chooses the format; "-" is PPM on standard output. The colour pass in an .exr takes
 * all the other passes with it, as layers. A file is replaced whole or left as it was. */
CLTRACE_API cltrace_status cltrace_image_write(const cltrace_image *image, cltrace_pass pass,
                                               const char *path, cltrace_error *error);

/* As JSON in OpenCV's convention, with the names of the scene's ids. */
CLTRACE_API cltrace_status cltrace_image_write_camera(const cltrace_image *image,
                                                      const cltrace_scene *scene, const char *path,
                                                      cltrace_error *error);

/* Adds up checkpoints, or partial images that were written as .exr. It refuses those that overlap
 * or do not match. Of `settings`, which may be NULL, only the tone map, the exposure and the
 * background are used. */
CLTRACE_API cltrace_status cltrace_image_merge(const char *const *paths, size_t count,
                                               const cltrace_settings *settings,
                                               cltrace_image **image, cltrace_error *error);

/* Open Image Denoise 2, from the system or from ~/oidn. Opening fails if it is in neither. */
typedef struct cltrace_denoiser cltrace_denoiser;

CLTRACE_API cltrace_status cltrace_denoiser_open(cltrace_denoiser **denoiser, cltrace_error *error);
CLTRACE_API void cltrace_denoiser_close(cltrace_denoiser *denoiser);
/* Replaces the colour. The image needs the normal and albedo passes. */
CLTRACE_API cltrace_status cltrace_denoise(cltrace_denoiser *denoiser, cltrace_image *image,
                                           cltrace_error *error);

typedef struct {
    char device[256];
    uint64_t rays;
    uint32_t samples;         /* in the average pixel, those of a checkpoint included */
    uint64_t dropped_samples; /* left out because they were not finite */
    uint64_t device_bytes;
    uint32_t node_width, leaf_width, group_size; /* 0 for the reference */
    struct {
        double load, build, compile, render;
        double write, total; /* 0, for the caller to fill in */
    } seconds;
    bool was_stopped; /* by keep_going */
    bool is_finished; /* another step would add nothing */
    uint64_t reserved[16];
} cltrace_stats;

CLTRACE_API cltrace_stats cltrace_image_stats(const cltrace_image *image);

#ifdef __cplusplus
}
#endif

#endif
