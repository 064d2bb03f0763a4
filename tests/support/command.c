#include "support/command.h"

#include "base/text.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#include <stdio.h>
#include <sys/wait.h>

Outcome run_shell(const char *format, ...) {
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    keep_as_seed("command.args", command, strlen(command));
    const int status = system(
        format_text("SOURCE=$PWD; cd %s && CLTRACE='cltrace --device %s' && (%s) >stdout 2>stderr",
                    scratch_path(""), test_device_selector(), command));
    Outcome outcome = {WEXITSTATUS(status), .messages = read_file(scratch_path("stderr"), NULL)};
    outcome.output = read_file(scratch_path("stdout"), &outcome.output_size);
    return outcome;
}

Outcome assert_succeeds(const char *command) {
    const Outcome outcome = run_shell("%s", command);
    assert_that(outcome.status == 0, "%s gave %d: %s", command, outcome.status, outcome.messages);
    return outcome;
}

json_t *parse_json(const char *text) {
    json_t *document = json_loads(text, 0, NULL);
    assert_that(document, "this is not JSON: %s", text);
    return document;
}

double json_number_at(const json_t *document, const char *path) {
    for (Span rest = span_of(path); rest.length > 0;) {
        const Span step = span_next_field(&rest, '.');
        uint64_t index = 0;
        document = span_to_count(step, &index)
                       ? json_array_get(document, index)
                       : json_object_get(document, format_text("%.*s", SPAN_ARGS(step)));
    }
    assert_that(json_is_number(document), "there is no number at %s", path);
    return json_number_value(document);
}

void assert_files_near(const char *name, const char *other, double share) {
    Image a = read_pfm(scratch_path(name));
    Image b = read_pfm(scratch_path(other));
    assert_int_equal(image_value_count(&a), image_value_count(&b));
    assert_true(image_mean(&a) != 0);
    for (size_t i = 0; i < image_value_count(&a); i++)
        assert_near(a.values[i], b.values[i], share * larger(fabsf(a.values[i]), 0.1));
    image_free(&a);
    image_free(&b);
}
