// Loads particle files with options as the command takes them.
#pragma once

#include "options/table.h"
#include "options/values.h"
#include "support/files.h"
#include "support/test.h"

// `words` are as "bonds" or "where=z < 2", and end with NULL.
static inline bool load_with_words(const char *path, const char *const *words, Scene *scene) {
    cltrace_load_options options = load_options_unset();
    for (; *words; words++) {
        Span value = span_of(*words);
        const Span name = span_next_field(&value, '=');
        const OptionRow *row = option_rows;
        while (row->option.name && !span_is(name, row->option.name))
            row++;
        assert_that(row->option.name, "%s is no option", *words);
        assert_ok(
            value_parse(&row->option, value.length ? value.start : NULL, &options, &test_error));
    }
    *scene = scene_empty();
    return load_options_check(&options, &test_error) &&
           import_file(path, &options, scene, &test_error);
}

static inline Scene loaded_with_words(const char *path, const char *const *words) {
    Scene scene;
    assert_ok(load_with_words(path, words, &scene));
    return scene;
}

static inline const char *refusal_with_words(const char *path, const char *const *words) {
    Scene scene;
    assert_that(!load_with_words(path, words, &scene), "%s is accepted", words[0]);
    scene_free(&scene);
    return test_error.message;
}

#define LOAD(path, ...) loaded_with_words(path, (const char *const[]){__VA_ARGS__, NULL})
#define REFUSAL(path, ...) refusal_with_words(path, (const char *const[]){__VA_ARGS__, NULL})

static inline Vec3 color_of(const Scene *scene, size_t index) {
    return scene_material(scene, scene_sphere(scene, index).material).color;
}

// The element of each particle, or else its type after a colon, with spaces between. It frees the
// scene.
static inline const char *roll_call(Scene scene) {
    char text[400] = "";
    const Particles *set = scene.particle_sets.items;
    for (size_t i = 0; i < set->count; i++) {
        const KindNames *names = &set->notes->kinds.items[set->kind_of[i]];
        text_append(text, sizeof text, "%s%s%s%s", i ? " " : "", names->element,
                    names->element[0] ? "" : ":", names->type);
    }
    scene_free(&scene);
    return format_text("%s", text);
}
