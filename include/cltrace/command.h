/* The chores of programs like the cltrace command: a guard that lets no output replace an input,
 * reports as JSON, and the sending of parts between processes.
 */
#ifndef CLTRACE_COMMAND_H
#define CLTRACE_COMMAND_H

#include <cltrace/cltrace.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    CLTRACE_UNKNOWN_INPUT,
    CLTRACE_SCENE_INPUT,
    CLTRACE_MODEL_INPUT,
    CLTRACE_PARTICLE_INPUT
} cltrace_input_kind;

/* What cltrace_scene_load would take the file for. `format` is as in its options. */
CLTRACE_API cltrace_input_kind cltrace_input_kind_of(const char *path, const char *format);

/* Whether it is "-", a descriptor such as /dev/stdout, or a device. Pictures follow each other
 * there, and are PPM unless the name has an extension. */
CLTRACE_API bool cltrace_is_stream(const char *path);

/* The inputs and the options' strings must outlive it. `options` may be NULL. Any thread may use
 * it. */
CLTRACE_API cltrace_status cltrace_guard_create(const char *const *inputs, size_t count,
                                                const cltrace_load_options *options,
                                                cltrace_guard **guard, cltrace_error *error);
CLTRACE_API void cltrace_guard_free(cltrace_guard *guard);

/* For a file that is read besides the inputs, such as a map. */
CLTRACE_API cltrace_status cltrace_guard_protect(cltrace_guard *guard, const char *path,
                                                 cltrace_error *error);
/* For the files that the scene of inputs[input] names, used or not. It fails if one of them is an
 * output that is reserved. */
CLTRACE_API cltrace_status cltrace_guard_protect_scene(cltrace_guard *guard,
                                                       const cltrace_scene *scene, size_t input,
                                                       cltrace_error *error);

/* Start it zeroed. Each path may be NULL. */
typedef struct {
    const char *picture;
    uint32_t passes; /* as in the settings; each is NAME.PASS.pfm, unless the picture is an .exr */
    bool transparent;
    bool camera; /* NAME.camera.json */
    bool merged; /* it may then not replace a part */
    const char *checkpoint;
    const char *stats; /* they may replace only statistics or an empty file */
    uint64_t reserved[8];
} cltrace_outputs;

/* Whether they could be written, as far as can be told at once. It changes nothing. */
CLTRACE_API cltrace_status cltrace_guard_check(cltrace_guard *guard, const cltrace_outputs *outputs,
                                               cltrace_error *error);
/* Call it once for each output, before the work. Where a file would be replaced, it first reads
 * what every input names. */
CLTRACE_API cltrace_status cltrace_guard_reserve(cltrace_guard *guard,
                                                 const cltrace_outputs *outputs,
                                                 cltrace_error *error);

/* Replaces the picture, its passes and its camera file together, or not at all. `scene` is needed
 * only for the camera file. */
CLTRACE_API cltrace_status cltrace_guard_write_picture(cltrace_guard *guard,
                                                       const cltrace_outputs *outputs,
                                                       const cltrace_image *image,
                                                       const cltrace_scene *scene,
                                                       cltrace_error *error);

typedef struct {
    const char *input, *output; /* the first may be NULL */
    uint64_t number;            /* of the frame or view */
    cltrace_stats stats;
    bool is_blank;
    uint64_t reserved[8];
} cltrace_picture_record;

/* `stats` are the sums of the `count` pictures. */
CLTRACE_API cltrace_status cltrace_guard_write_stats(cltrace_guard *guard, const char *path,
                                                     const cltrace_stats *stats,
                                                     const cltrace_picture_record *pictures,
                                                     size_t count, cltrace_error *error);

typedef enum { CLTRACE_NO_DATASET, CLTRACE_DATASET_NERF, CLTRACE_DATASET_COLMAP } cltrace_dataset;

typedef struct {
    const char *picture;
    cltrace_settings settings;
} cltrace_dataset_view;

/* Reserves and writes the cameras of pictures that share a folder, in that folder. */
CLTRACE_API cltrace_status cltrace_guard_write_dataset(cltrace_guard *guard, cltrace_dataset format,
                                                       const cltrace_scene *scene,
                                                       const cltrace_dataset_view *views,
                                                       size_t count, cltrace_error *error);

/* An .mp4, .webm or .gif, which the ffmpeg program encodes. */
typedef struct cltrace_movie cltrace_movie;

CLTRACE_API bool cltrace_is_movie(const char *path);
/* Reserves the file. An `fps` of NaN is 24. The guard must outlive the movie. */
CLTRACE_API cltrace_status cltrace_movie_open(cltrace_guard *guard, const char *path, double fps,
                                              cltrace_movie **movie, cltrace_error *error);
CLTRACE_API cltrace_status cltrace_movie_add(cltrace_movie *movie, const cltrace_image *image,
                                             cltrace_error *error);
/* Only this replaces the file. */
CLTRACE_API cltrace_status cltrace_movie_finish(cltrace_movie *movie, cltrace_error *error);
CLTRACE_API void cltrace_movie_free(cltrace_movie *movie);

/* For a thread that is about to end the process. It removes the temporary files of the writes that
 * are under way, and those then wait for ever. */
CLTRACE_API void cltrace_guard_abandon(cltrace_guard *guard);

/* Turns control characters into '?'. Messages and warnings have had this done already, but for the
 * lines of a driver's compiler log. */
CLTRACE_API void cltrace_make_printable(char *text);
/* How to enable a GPU that the machine has and OpenCL does not list, or NULL. */
CLTRACE_API const char *cltrace_device_advice(const cltrace_device *device);
/* `tell` is called before kernels are compiled that the cache lacks, which takes seconds. It may be
 * on any thread. `purpose` completes "kernels for ...". Set it while nothing renders. */
CLTRACE_API void cltrace_device_on_compile(cltrace_device *device,
                                           void (*tell)(const char *purpose, void *context),
                                           void *context);
/* Fills the cache with the kernels for the demo, for particles and for models. Of `settings`, which
 * may be NULL, the tuning and the passes are used. */
CLTRACE_API cltrace_status cltrace_device_precompile(cltrace_device *device,
                                                     const cltrace_settings *settings,
                                                     cltrace_error *error);

/* As JSON. The path "-" is standard output. */
CLTRACE_API cltrace_status cltrace_scene_write_info(const cltrace_scene *scene, const char *path,
                                                    cltrace_error *error);
CLTRACE_API cltrace_status cltrace_stats_write(const cltrace_stats *stats, const char *path,
                                               cltrace_error *error);

/* These give a stream what would go to a file. `format` is an extension, such as "png". */
CLTRACE_API cltrace_status cltrace_image_print(const cltrace_image *image, const char *format,
                                               FILE *stream, cltrace_error *error);
CLTRACE_API cltrace_status cltrace_image_print_camera(const cltrace_image *image,
                                                      const cltrace_scene *scene, FILE *stream,
                                                      cltrace_error *error);
CLTRACE_API cltrace_status cltrace_scene_print_info(const cltrace_scene *scene, FILE *stream,
                                                    cltrace_error *error);

/* The paths that the scene's file refers to: the first after NULL, and NULL after the last. */
CLTRACE_API const char *cltrace_scene_next_file(const cltrace_scene *scene, const char *path);

/* Whether the last save failed, so that the image has samples that no file has. */
CLTRACE_API bool cltrace_image_lost_checkpoint(const cltrace_image *image);
/* The image then acts as if that pass had not been rendered. */
CLTRACE_API void cltrace_image_drop_pass(cltrace_image *image, cltrace_pass pass);

/* For sending a partial image to another process, which adds it to its own. Its samples must start
 * where those of that image end. Release the bytes with free(). */
CLTRACE_API cltrace_status cltrace_image_pack(const cltrace_image *image, void **bytes,
                                              size_t *size, cltrace_error *error);
CLTRACE_API cltrace_status cltrace_image_add_packed(cltrace_image *image, const void *bytes,
                                                    size_t size, cltrace_error *error);

#ifdef __cplusplus
}
#endif

#endif
