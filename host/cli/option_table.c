#include "cli/option_table.h"

const char command_description[] =
    "Path-traces scenes (.json), models (.glb, .gltf, .obj, .ply, .stl, .fbx, .3mf...) or\n"
    "particles (.xyz, .pdb, .cif, .lammpstrj, .xtc, .dcd, .csv, .las...). With no input, it\n"
    "renders a demo. Options override the input's own settings; defaults are in parentheses.\n"
    "serve shows the input live in a browser, and gives the command for the view that you find.\n"
    "merge combines the parts that --sample-range wrote, or extracts a checkpoint's picture.\n";

const Topic topics[] = {
    {"Output", CLTRACE_NEEDS_PICTURE},
    {"Camera", CLTRACE_NEEDS_PICTURE},
    {"Light", CLTRACE_NEEDS_PICTURE},
    {"Models", CLTRACE_NEEDS_INPUT},
    {"Particles", CLTRACE_NEEDS_INPUT},
    {"Long renders", CLTRACE_NEEDS_PICTURE},
    {"Device and tuning"},
    {"Other"},
};

#define ROW(topic, name, kind, member)                                                             \
    CLTRACE_TOPIC_##topic, name, CLTRACE_OPTION_##kind, CLTRACE_IN_CALLER, offsetof(Options, member)

static const cltrace_option own_options[] = {
    {ROW(OUTPUT, "output", TEXT, output), "FILE",
     ".png .jpg .webp .ppm .exr .pfm, a movie .mp4 .webm .gif, or -; may hold {name}, {file}, #### "
     "(out.png)",
     0, "-o"},
    {ROW(OUTPUT, "denoise", FLAG, denoise), NULL, "remove noise with Open Image Denoise"},
    {ROW(OUTPUT, "write-camera", FLAG, writes_camera), NULL,
     "also write NAME.camera.json, for OpenCV"},
    {ROW(OUTPUT, "dataset", CHOICE_OR_AUTO, dataset), "nerf|colmap",
     "also write the camera of every view"},
    {ROW(OUTPUT, "frames", TEXT, frames), "A:B[:STEP]|all",
     "render frames A to B-1 of an animation or trajectory"},
    {ROW(OUTPUT, "preview", FLAG, preview), NULL, "rewrite the image as it converges"},
    {ROW(OUTPUT, "stats", TEXT, stats), "FILE", "write counts and times as JSON"},
    {ROW(CAMERA, "turntable", COUNT, turntable), "N",
     "render N views in a circle around the subject"},
    {ROW(CAMERA, "spin", FLAG, spins), NULL, "with --turntable, turn the model under a fixed light",
     CLTRACE_NEEDS_TURNTABLE},
    {ROW(CAMERA, "views", COUNT, views), "N",
     "render N views over the upper hemisphere (all sides with --no-floor)"},
    {ROW(LIGHT, "env", TEXT, env_file), "FILE|studio|none",
     "an environment map (.hdr, .exr, .pfm), the studio or none"},
    {ROW(PARTICLES, "sequence", FLAG, is_sequence), NULL,
     "the inputs are one trajectory, in natural order", CLTRACE_NEEDS_PARTICLES},
    {ROW(DEVICE, "device", TEXT, device), "D",
     "an index, part of a name, a list, all or reference (0)"},
    {ROW(DEVICE, "list-devices", FLAG, list_devices), NULL, "list the OpenCL devices and stop"},
    {ROW(DEVICE, "self-test", FLAG, self_test), NULL, "check the device against the reference"},
    {ROW(DEVICE, "tune", FLAG, tunes), NULL, "find and save the device's fastest kernels"},
    {ROW(DEVICE, "precompile", FLAG, precompiles), NULL, "compile the usual kernels ahead of use"},
    {ROW(OTHER, "port", INDEX, port), "N", "the port that serve listens on (any free port)",
     CLTRACE_NEEDS_VIEWER},
    {ROW(OTHER, "info", FLAG, info), NULL, "describe the input as JSON and stop"},
    {ROW(OTHER, "strict", FLAG, is_strict), NULL, "treat warnings about an input as errors"},
    {ROW(OTHER, "quiet", FLAG, quiet), NULL, "print only errors and warnings", 0, "-q"},
    {ROW(OTHER, "verbose", FLAG, verbose), NULL, "also print times and the tuning used", 0, "-v"},
    {ROW(OTHER, "help", FLAG, help), NULL, "print this and stop", 0, "-h"},
    {ROW(OTHER, "version", FLAG, version), NULL, "print the version and stop"},
};

static const cltrace_option *any_option(size_t index) {
    const size_t count = sizeof own_options / sizeof *own_options;
    return index < count ? &own_options[index] : cltrace_option_at(index - count);
}

const cltrace_option *command_option(size_t index) {
    for (cltrace_topic topic = 0; topic <= CLTRACE_TOPIC_OTHER; topic++) {
        const cltrace_option *option = NULL;
        for (size_t i = 0; (option = any_option(i)); i++) {
            if (option->topic == topic && option->help && index-- == 0)
                return option;
        }
    }
    return NULL;
}
