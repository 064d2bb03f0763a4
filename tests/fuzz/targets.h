// What the fuzzer does with an input, which by then is a file in the current folder.
#pragma once

#include "base/file_bytes.h"

typedef void Target(const char *path, Bytes bytes);
Target fuzz_scene, fuzz_particles, fuzz_mtl, fuzz_fbx, fuzz_collada, fuzz_3mf_parts, fuzz_map,
    fuzz_texture, fuzz_checkpoint, fuzz_part, fuzz_camera, fuzz_options, fuzz_query, fuzz_request;

// Stops the fuzzer, as a crash would.
_Noreturn void report_finding(const char *problem, const char *detail);
void write_whole_file(const char *path, const void *bytes, size_t size);
