// Loads a large OBJ with cltrace's reader and with assimp, and measures a render's peak memory.
#include "common.h"
#include "import/import.h"
#include "workloads.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIANGLES = 2000000, LOAD_RUNS = 3 };

static void write_obj(const char *path) {
    Workload workload = rock_workload(TRIANGLES, 1);
    const Mesh *mesh = &workload.scene.meshes.items[0];
    FILE *file = fopen(path, "w");
    require(file || FAIL(&bench_error, ERROR_OUTPUT, "cannot write %s", path));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const Vec3 p = mesh_vector(mesh, VERTEX_POSITION, i);
        const Vec3 n = vec3_unit(p);
        fprintf(file, "v %.6f %.6f %.6f\nvn %.4f %.4f %.4f\n", p.x, p.y, p.z, n.x, n.y, n.z);
    }
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 3 * (size_t)mesh->triangle_count;
         t += 3)
        fprintf(file, "f %u//%u %u//%u %u//%u\n", t[0] + 1, t[0] + 1, t[1] + 1, t[1] + 1, t[2] + 1,
                t[2] + 1);
    fclose(file);
    scene_free(&workload.scene);
}

static void compare_loading(const char *path) {
    double ours[LOAD_RUNS];
    double theirs[LOAD_RUNS];
    for (int run = 0; run < LOAD_RUNS; run++) {
        Scene scene = scene_empty();
        const cltrace_load_options options = load_options_unset();
        double start = clock_seconds();
        require(import_file(path, &options, &scene, &bench_error));
        ours[run] = clock_seconds() - start;
        scene_free(&scene);
        start = clock_seconds();
        const struct aiScene *other = aiImportFile(path, 0);
        theirs[run] = clock_seconds() - start;
        require(other || FAIL(&bench_error, ERROR_INPUT, "%s", aiGetErrorString()));
        aiReleaseImport(other);
    }
    printf("| %.2f | %.2f | %.2f |", median(ours, LOAD_RUNS), median(theirs, LOAD_RUNS),
           median(theirs, LOAD_RUNS) / median(ours, LOAD_RUNS));
}

// Runs the command twice, so that the second run finds its kernels compiled.
static double peak_bytes(char *const *command) {
    struct rusage usage = {0};
    for (int run = 0; run < 2; run++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(execv(command[0], command));
        int status = 1;
        require((child > 0 && wait4(child, &status, 0, &usage) == child && status == 0) ||
                FAIL(&bench_error, ERROR_DEVICE, "%s failed", command[0]));
    }
    return 1024.0 * (double)usage.ru_maxrss;
}

int main(int argument_count, char **arguments) {
    require(argument_count == 4 || FAIL(&bench_error, ERROR_ARGUMENT,
                                        "Usage: %s CLTRACE DEVICE SCRATCH.obj", arguments[0]));
    char *path = arguments[3];
    write_obj(path);
    char picture[4096];
    snprintf(picture, sizeof picture, "%s.png", path);
    const double peak =
        peak_bytes((char *[]){arguments[1], path, "--device", arguments[2], "-q", "--spp=4",
                              "--resolution=200x150", "-o", picture, NULL});
    printf("An OBJ of %d triangles with normals:\n\n| Seconds to load | With assimp | Ratio | Peak "
           "bytes a triangle |\n|---|---|---|---|\n",
           TRIANGLES);
    compare_loading(path);
    printf(" %.0f |\n", peak / TRIANGLES);
    return remove(path) || remove(picture);
}
