#include "serve/invocation.h"

#include "cli/idle_options.h"
#include "cli/message.h"
#include "cli/option_table.h"
#include "cli/outputs.h"

#include <stdlib.h>

// Paths need not be UTF-8, and these texts are never written as JSON.
static json_t *text_or_flag(const char *text) {
    return text ? json_string_nocheck(text) : json_null();
}

static bool add(json_t *arguments, const char *name, const char *text) {
    return (json_object_get(arguments, name) ||
            json_object_set_new(arguments, name, json_array()) == 0) &&
           json_array_append_new(json_object_get(arguments, name), text_or_flag(text)) == 0;
}

json_t *arguments_of(const Options *options) {
    json_t *arguments = json_object();
    for (size_t i = 0; i < options->typed_count; i++) {
        const TypedOption *typed = &options->typed[i];
        if (!(typed->option->needs & CLTRACE_NEEDS_VIEWER) &&
            !add(arguments, typed->option->name, typed->text)) {
            json_decref(arguments);
            return NULL;
        }
    }
    return arguments;
}

bool arguments_set(json_t *arguments, const char *name, const char *text) {
    return json_object_set_new(arguments, name, json_pack("[o]", text_or_flag(text))) == 0;
}

const char *arguments_text(const json_t *arguments, const char *name) {
    const json_t *texts = json_object_get(arguments, name);
    return json_string_value(json_array_get(texts, json_array_size(texts) - 1));
}

const cltrace_option *option_named(const char *name) {
    const cltrace_option *option = command_option(0);
    for (size_t i = 1; option && strcmp(option->name, name) != 0; i++)
        option = command_option(i);
    return option;
}

static bool add_word(json_t *words, const char *word) {
    return json_array_append_new(words, json_string_nocheck(word)) == 0;
}

static bool list_words(const Invocation *invocation, const Options *start) {
    json_t *words = invocation->words;
    bool ok = add_word(words, start->program);
    const char *name = NULL;
    const json_t *texts = NULL;
    json_object_foreach(invocation->arguments, name, texts) {
        for (size_t i = 0; i < json_array_size(texts); i++) {
            const char *text = json_string_value(json_array_get(texts, i));
            ok = ok && json_array_append_new(words, json_sprintf("--%s", name)) == 0 &&
                 (!text || add_word(words, text));
        }
    }
    ok = ok && add_word(words, "--");
    for (size_t i = 0; i < all_input_count(start); i++)
        ok = ok && add_word(words, start->inputs[i]);
    return ok;
}

cltrace_status invocation_make(Invocation *invocation, const Options *start, json_t *arguments,
                               cltrace_error *error) {
    *invocation = (Invocation){arguments, json_array()};
    const bool has_words = arguments && list_words(invocation, start);
    const size_t count = json_array_size(invocation->words);
    char **words = has_words ? calloc(count + 1, sizeof *words) : NULL;
    if (!words)
        return lack_memory(error);
    for (size_t i = 0; i < count; i++)
        words[i] = (char *)json_string_value(json_array_get(invocation->words, i));
    const bool is_read = options_parse((int)count, words, &invocation->options);
    free((void *)words);
    return is_read ? options_complete(&invocation->options, error)
                   : refuse("the options", "they cannot be read", error);
}

void invocation_free(Invocation *invocation) {
    options_free(&invocation->options);
    json_decref(invocation->arguments);
    json_decref(invocation->words);
    *invocation = (Invocation){0};
}

static bool is_printable(char c) {
    return c >= ' ' && c <= '~';
}

// Bytes that a clipboard or a terminal might change, or act on, are spelt out in $'...'.
static void print_word(const char *word, FILE *stream) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, stream);
        return;
    }
    bool is_spelt = false;
    for (const char *c = word; *c; c++)
        is_spelt |= !is_printable(*c);
    fputs(is_spelt ? "$'" : "'", stream);
    for (const char *c = word; *c; c++) {
        if (is_spelt && (!is_printable(*c) || strchr("'\\!", *c)))
            fprintf(stream, "\\%03o", (unsigned char)*c);
        else if (*c == '\'')
            fputs("'\\''", stream);
        else
            fputc(*c, stream);
    }
    fputc('\'', stream);
}

void invocation_print(const Invocation *invocation, FILE *stream) {
    const Options *options = &invocation->options;
    print_word(options->program, stream);
    for (size_t i = 0; i < all_input_count(options); i++) {
        const char *input = options->inputs[i];
        const bool is_mistakable =
            input[0] == '-' || strcmp(input, "merge") == 0 || strcmp(input, "serve") == 0;
        fputs(is_mistakable ? " ./" : " ", stream);
        print_word(input, stream);
    }
    for (size_t i = 0; i < options->typed_count; i++) {
        const TypedOption *typed = &options->typed[i];
        if (option_lack(options, typed->option))
            continue;
        fprintf(stream, " --%s%s", typed->option->name, typed->text ? " " : "");
        if (typed->text)
            print_word(typed->text, stream);
    }
}
