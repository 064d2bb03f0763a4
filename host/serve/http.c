#include "serve/http.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <string.h>

enum { MAX_BODY_BYTES = 8192, MAX_CONNECTIONS = 128, IDLE_SECONDS = 30 };
// A browser that has vanished holds its thread for no longer than this.
#define NEWS_SECONDS 10

#define TEXT "text/plain; charset=utf-8"
#define SCRIPT "text/javascript; charset=utf-8"
#define JSON "application/json"

extern const char viewer_index_html[], viewer_style_css[], viewer_icon_svg[], viewer_main_js[],
    viewer_link_js[], viewer_orbit_js[], viewer_gestures_js[], viewer_panel_js[];

typedef struct {
    const char *method, *path, *type;
    const char *text; // of a part of the page
    bool is_news;
    ErrandKind errand; // otherwise
} Route;

static const Route routes[] = {
    {"GET", "/", "text/html; charset=utf-8", viewer_index_html},
    {"GET", "/style.css", "text/css; charset=utf-8", viewer_style_css},
    {"GET", "/icon.svg", "image/svg+xml", viewer_icon_svg},
    {"GET", "/main.js", SCRIPT, viewer_main_js},
    {"GET", "/link.js", SCRIPT, viewer_link_js},
    {"GET", "/orbit.js", SCRIPT, viewer_orbit_js},
    {"GET", "/gestures.js", SCRIPT, viewer_gestures_js},
    {"GET", "/panel.js", SCRIPT, viewer_panel_js},
    {"GET", "/news", "application/octet-stream", .is_news = true},
    {"GET", "/picture.png", "image/png", .errand = ERRAND_PICTURE},
    {"GET", "/camera.json", JSON, .errand = ERRAND_CAMERA},
    {"POST", "/change", JSON, .errand = ERRAND_CHANGE},
    {"POST", "/pick", JSON, .errand = ERRAND_PICK},
};

typedef struct {
    const Route *route;
    size_t size;
    char body[MAX_BODY_BYTES];
} Request;

// It takes over the body. `location` may be NULL.
static enum MHD_Result send_reply(struct MHD_Connection *connection, unsigned status,
                                  const char *type, Blob body, const char *location) {
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Location", location},
        {"Content-Security-Policy",
         "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    struct MHD_Response *response =
        body.data ? MHD_create_response_from_buffer(body.size, body.data, MHD_RESPMEM_MUST_FREE)
                  : NULL;
    if (!response) {
        free(body.data);
        return MHD_NO;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof headers / sizeof *headers; i++)
        ok = !headers[i][1] || MHD_add_response_header(response, headers[i][0], headers[i][1]);
    ok = ok && MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

static Blob blob_of(const char *text) {
    return (Blob){strdup(text), strlen(text)};
}

static enum MHD_Result send_text(struct MHD_Connection *connection, unsigned status,
                                 const char *text) {
    return send_reply(connection, status, TEXT, blob_of(text), NULL);
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// On the headers alone, so that nothing of a refused request's body is read.
static enum MHD_Result begin(const Http *http, struct MHD_Connection *connection, const char *url,
                             const char *method, Request **request) {
    const char *path =
        access_admit(http->token, url, header(connection, "Host"), header(connection, "Origin"));
    if (!path)
        return send_text(connection, MHD_HTTP_FORBIDDEN,
                         "Open the whole address that cltrace serve printed.\n");
    if (!*path) {
        char folder[TOKEN_LENGTH + 3];
        snprintf(folder, sizeof folder, "/%s/", http->token);
        return send_reply(connection, MHD_HTTP_FOUND, TEXT, blob_of(""), folder);
    }
    const Route *route = routes;
    while (strcmp(route->path, path) != 0) {
        if (++route == routes + sizeof routes / sizeof *routes)
            return send_text(connection, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
    }
    if (strcmp(route->method, method) != 0)
        return send_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "That is the wrong method.\n");
    const char *length = header(connection, "Content-Length");
    if (header(connection, "Transfer-Encoding"))
        return send_text(connection, MHD_HTTP_LENGTH_REQUIRED, "A request must give its length.\n");
    if (length && strtoull(length, NULL, 10) > MAX_BODY_BYTES)
        return send_text(connection, MHD_HTTP_CONTENT_TOO_LARGE, "The request is too long.\n");
    *request = calloc(1, sizeof **request);
    if (*request)
        (*request)->route = route;
    return *request ? MHD_YES : MHD_NO;
}

static cltrace_status run_errand(const Http *http, const Request *request, FILE *reply,
                                 cltrace_error *error) {
    Errand errand = {request->route->errand, json_loadb(request->body, request->size, 0, NULL),
                     reply};
    if (strcmp(request->route->method, "POST") == 0 && !json_is_object(errand.request))
        errand.error = (cltrace_error){CLTRACE_BAD_ARGUMENT, "the request must be a JSON object"};
    else
        exchange_submit(http->exchange, &errand);
    json_decref(errand.request);
    *error = errand.error;
    return error->status;
}

static enum MHD_Result answer(const Http *http, struct MHD_Connection *connection,
                              const Request *request) {
    const Route *route = request->route;
    const char *seen = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "after");
    cltrace_error error = {0};
    Blob body;
    FILE *reply = blob_open(&body);
    if (!reply)
        return MHD_NO;
    if (route->text)
        fputs(route->text, reply);
    else if (route->is_news)
        exchange_print_news(http->exchange, seen ? strtoull(seen, NULL, 10) : 0, NEWS_SECONDS,
                            reply);
    else
        run_errand(http, request, reply, &error);
    blob_close(&body, reply, !error.status);
    if (!error.status)
        return send_reply(connection, MHD_HTTP_OK, route->type, body, NULL);
    const bool is_theirs =
        error.status == CLTRACE_BAD_ARGUMENT || error.status == CLTRACE_BAD_INPUT;
    return send_text(connection, is_theirs ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR,
                     error.message);
}

// It is called for the headers, for each piece of the body, and at the end.
static enum MHD_Result on_request(void *http, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **context) {
    (void)version;
    Request *request = *context;
    if (!request) {
        const enum MHD_Result result = begin(http, connection, url, method, &request);
        *context = request;
        return result;
    }
    if (*piece_size == 0)
        return answer(http, connection, request);
    if (*piece_size > MAX_BODY_BYTES - request->size)
        return MHD_NO;
    memcpy(request->body + request->size, piece, *piece_size);
    request->size += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void on_end(void *unused, struct MHD_Connection *connection, void **context,
                   enum MHD_RequestTerminationCode reason) {
    (void)unused;
    (void)connection;
    (void)reason;
    free(*context);
}

// libmicrohttpd would not tell why it cannot. Returns the socket, or -1 with errno set.
static int listen_on_loopback(uint16_t *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    const bool ok =
        listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, MAX_CONNECTIONS) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0;
    *port = ntohs(address.sin_port);
    return ok ? listener : -1;
}

cltrace_status http_start(Http *http, uint16_t port, cltrace_error *error) {
    http->port = port;
    const int listener = access_make_token(http->token) ? listen_on_loopback(&http->port) : -1;
    if (listener >= 0 &&
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL,
                         NULL, on_request, http, MHD_OPTION_LISTEN_SOCKET, listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                         MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL, MHD_OPTION_END))
        return CLTRACE_OK;
    snprintf(error->message, sizeof error->message,
             "cannot listen on port %u: %s; try another with --port", port, strerror(errno));
    return error->status = CLTRACE_CANNOT_WRITE;
}
