// libFuzzer's entry points. --target=NAME chooses the parser; scripts/fuzz runs them all.
#include "base/array.h"
#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The extensions are those of its seeds, and the input takes the first.
static const struct {
    const char *name, *extensions;
    Target *run;
} targets[] = {
    {"scene", "json", fuzz_scene},
    {"gltf", "gltf", fuzz_scene},
    {"glb", "glb", fuzz_scene},
    {"obj", "obj", fuzz_scene},
    {"mtl", "mtl", fuzz_mtl},
    {"ply", "ply", fuzz_particles},
    {"stl", "stl", fuzz_scene},
    {"3mf", "3mf", fuzz_scene},
    {"3mf_parts", "3mf-parts", fuzz_3mf_parts},
    {"fbx", "fbx", fuzz_fbx},
    {"collada", "dae", fuzz_collada},
    {"xyz", "xyz extxyz", fuzz_particles},
    {"lammps", "lammpstrj dump", fuzz_particles},
    {"pdb", "pdb", fuzz_particles},
    {"mmcif", "cif", fuzz_particles},
    {"gro", "gro", fuzz_particles},
    {"csv", "csv tsv txt pts", fuzz_particles},
    {"lammps_data", "data lmp", fuzz_particles},
    {"vasp", "vasp poscar", fuzz_particles},
    {"sdf", "sdf mol", fuzz_particles},
    {"mol2", "mol2", fuzz_particles},
    {"las", "las", fuzz_particles},
    {"dcd", "dcd", fuzz_particles},
    {"trr", "trr", fuzz_particles},
    {"map", "pfm hdr exr", fuzz_map},
    {"texture", "png jpg webp tga bmp", fuzz_texture},
    {"checkpoint", "checkpoint", fuzz_checkpoint},
    {"part", "exr", fuzz_part},
    {"camera", "camera.json", fuzz_camera},
    {"options", "args", fuzz_options},
    {"query", "query", fuzz_query},
    {"request", "request", fuzz_request},
};

static Target *chosen;
static char input_path[64];

_Noreturn void report_finding(const char *problem, const char *detail) {
    printf("%s: %s\n", problem, detail);
    fflush(stdout);
    abort();
}

void write_whole_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        report_finding("cannot write", path);
}

// With no target, it lists them.
int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        char option[64];
        snprintf(option, sizeof option, "--target=%s", targets[t].name);
        if (*count == 1)
            printf("%s %s\n", targets[t].name, targets[t].extensions);
        if (*count > 1 && strcmp((*arguments)[1], option) == 0) {
            chosen = targets[t].run;
            snprintf(input_path, sizeof input_path, "input.%.*s",
                     (int)strcspn(targets[t].extensions, " "), targets[t].extensions);
        }
    }
    if (!chosen)
        exit(*count > 1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A copy, which a target may change.
    const Bytes bytes = {malloc(size ? size : 1), size};
    write_whole_file(input_path, memcpy(bytes.data, data, size), size);
    chosen(input_path, bytes);
    free(bytes.data);
    return 0;
}
