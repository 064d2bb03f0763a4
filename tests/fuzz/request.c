// What a browser may send the viewer, a line each: a path, a Host, an Origin, and then changes.
#include "fuzz/targets.h"
#include "serve/access.h"
#include "serve/blob.h"
#include "serve/change.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

static void check_command(const Invocation *invocation) {
    const Options *options = &invocation->options;
    if (options->env_file || options->camera_file || options->input_count != 1 ||
        options->settings.width > MAX_PAGE_IMAGE_SIDE)
        report_finding("a change has named a file, or too large a picture", "");
    Blob line;
    FILE *stream = blob_open(&line);
    invocation_print(invocation, stream);
    blob_close(&line, stream, true);
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] < ' ' || line.data[i] > '~')
            report_finding("the command is not printable", line.data);
    }
    free(line.data);
}

static void change(const Options *start, const json_t *first_arguments, const char *text,
                   Invocation *invocation) {
    const cltrace_settings resolved = {
        .from = {0, 0, 5}, .up = {0, 1, 0}, .fov = 35, .focus = 5, .view_height = 2};
    const Situation situation = {first_arguments, invocation, &resolved, true};
    json_t *request = json_loads(text, 0, NULL);
    json_t *arguments = NULL;
    cltrace_error error;
    Invocation next = {0};
    if (json_is_object(request) && !change_apply(&situation, request, &arguments, &error) &&
        !invocation_make(&next, start, arguments, &error)) {
        change_effects(invocation->arguments, next.arguments);
        check_command(&next);
        invocation_free(invocation);
        *invocation = next;
    } else {
        invocation_free(&next);
    }
    json_decref(request);
}

void fuzz_request(const char *path, Bytes bytes) {
    (void)path;
    char *text = strndup((const char *)bytes.data, bytes.size);
    char *rest = text;
    const char *address = strsep(&rest, "\n");
    const char *host = strsep(&rest, "\n");
    const char *origin = strsep(&rest, "\n");
    if (access_admit(TOKEN, address, host, origin) && strstr(address, "/" TOKEN) != address)
        report_finding("a request without the token is admitted", address);

    const Options start = {"cltrace", (const char *[]){"atoms.xyz"}, 1};
    json_t *first_arguments = json_object();
    Invocation invocation;
    cltrace_error error;
    invocation_make(&invocation, &start, json_object(), &error);
    while (rest)
        change(&start, first_arguments, strsep(&rest, "\n"), &invocation);
    invocation_free(&invocation);
    json_decref(first_arguments);
    free(text);
}
