#include "support/models.h"

#include "support/files.h"
#include "support/test.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static const char square_members[] =
    "'asset': {'version': '2.0'}, 'buffers': [{'uri': 'the%20square.bin', 'byteLength': 352}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 352},"
    "{'buffer': 0, 'byteOffset': 316, 'byteLength': 32, 'byteStride': 8}], 'accessors': ["
    "{'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
    "{'bufferView': 0, 'byteOffset': 80, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 128, 'componentType': 5126, 'count': 4, 'type': 'VEC4'},"
    "{'bufferView': 0, 'byteOffset': 192, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "{'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
    "{'componentType': 5121, 'count': 4, 'type': 'VEC4'},"
    "{'bufferView': 0, 'byteOffset': 240, 'componentType': 5126, 'count': 4, 'type': 'VEC4'},"
    "{'bufferView': 1, 'componentType': 5122, 'normalized': true, 'count': 4, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3',"
    "'sparse': {'count': 1, 'values': {'bufferView': 0, 'byteOffset': 304},"
    "'indices': {'bufferView': 0, 'byteOffset': 348, 'componentType': 5121}}}]";

const char *write_gltf(const char *format, ...) {
    static const struct {
        float positions[12], uvs[8], normals[12], tangents[16], halves[12], weights[16], moved[3];
        int16_t shorts[16];
        uint8_t third[4];
    } data = {{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
              {0, 1, 1, 1, 1, 0, 0, 0},
              {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1},
              {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1},
              {.5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F},
              {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
              {5, 5, 5},
              {-32768, -32767, 0, 9, 32767, -32767, 0, 9, 32767, 32767, 0, 9, -32767, 32767, 0, 9},
              {2}};
    write_bytes("the square.bin", &data, sizeof data);
    char members[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    return write_json("model.gltf", format_text("{%s, %s}", square_members, members));
}

const char *write_png(const char *name, uint32_t width, uint32_t height, const uint8_t *rgba) {
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_file(&png, scratch_path(name), 0, rgba, 0, NULL));
    keep_file_as_seed(name);
    return scratch_path(name);
}

const char *write_ball_obj(const char *name, int segments, double bumps, bool is_smooth) {
    FILE *file = fopen(scratch_path(name), "w");
    assert_that(file, "cannot write %s", name);
    fprintf(file, "s %d\n", is_smooth);
    const double side = segments < 0 ? -1 : 1;
    segments = abs(segments);
    for (int row = 0; row <= segments; row++) {
        for (int column = 0; column < segments; column++) {
            const double ring = row % segments ? sin(M_PI * row / segments) : 0;
            const double turn = 2 * M_PI * column / segments;
            const double radius = side + bumps * ring * sin(7 * turn + 5 * row);
            fprintf(file, "v %.7f %.7f %.7f\n", radius * ring * cos(turn),
                    radius * cos(M_PI * row / segments), radius * ring * sin(turn));
        }
    }
    for (int i = 0; i < segments * segments; i++) {
        const int next = i - i % segments + (i + 1) % segments;
        fprintf(file, "f %d %d %d %d\n", i + 1, next + 1, next + segments + 1, i + segments + 1);
    }
    fclose(file);
    return scratch_path(name);
}

Shot square_shot(const Scene *scene, uint32_t side, uint32_t samples, double sky) {
    cltrace_settings settings = settings_unset();
    settings.width = side;
    settings.height = side;
    settings.samples = samples;
    vec3_save(settings.from, vec3(0, 0, 4));
    vec3_save(settings.at, vec3_all(0));
    Shot shot;
    assert_ok(shot_resolve(scene, &settings, &shot, &test_error));
    shot.environment = environment_constant(vec3_all(sky));
    shot.camera.fov = NAN;
    shot.camera.height = 2;
    return shot;
}

double total_area(const Scene *scene) {
    double area = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        for (size_t t = 0; t < scene->meshes.items[instance->mesh].triangle_count; t++) {
            Vec3 c[3];
            instance_triangle(scene, instance, t, c);
            area += vec3_length(vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]))) / 2;
        }
    }
    return area;
}
