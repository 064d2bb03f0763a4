#include "import/common/xml.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct Xml {
    XML_Parser parser;
    const char *name;
    XmlHandlers handlers;
    Error *error;
    const char **attributes; // names and values by turns
    ARRAY(char) text;
    size_t depth;
    bool is_in_leaf, has_failed;
};

void xml_error(const Xml *xml, const char *format, ...) {
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(xml->error, ERROR_INPUT, "%s:%lu: %s", xml->name,
              (unsigned long)XML_GetCurrentLineNumber(xml->parser), problem);
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const Xml *xml, const char *name) {
    for (const char **pair = xml->attributes; pair && pair[0]; pair += 2) {
        if (strcmp(local_name(pair[0]), name) == 0 && strncmp(pair[0], "xmlns:", 6) != 0)
            return pair[1];
    }
    return NULL;
}

// Expat may still call a handler after this.
static void stop_unless(Xml *xml, bool ok) {
    if (!ok) {
        xml->has_failed = true;
        XML_StopParser(xml->parser, XML_FALSE);
    }
}

static void on_start(void *data, const char *element, const char **attributes) {
    Xml *xml = data;
    if (xml->has_failed)
        return;
    xml->text.count = 0;
    xml->is_in_leaf = true;
    xml->attributes = attributes;
    stop_unless(
        xml, (++xml->depth <= MAX_XML_DEPTH ||
              FAIL_IN_XML(xml, "elements are nested deeper than the limit of %d", MAX_XML_DEPTH)) &&
                 (!xml->handlers.start ||
                  xml->handlers.start(xml->handlers.context, xml, local_name(element))));
    xml->attributes = NULL;
}

static void on_text(void *data, const char *text, int length) {
    Xml *xml = data;
    for (int i = 0; xml->is_in_leaf && !xml->has_failed && i < length; i++)
        stop_unless(xml, ARRAY_PUSH(&xml->text, text[i], xml->error));
}

static void on_end(void *data, const char *element) {
    Xml *xml = data;
    if (xml->has_failed)
        return;
    const XmlHandlers *handlers = &xml->handlers;
    const char *name = local_name(element);
    const Span text = {xml->text.items ? xml->text.items : "", xml->text.count};
    stop_unless(xml, (!xml->is_in_leaf || !handlers->text ||
                      handlers->text(handlers->context, xml, name, span_trim(text))) &&
                         (!handlers->end || handlers->end(handlers->context, xml, name)));
    xml->is_in_leaf = false;
    xml->depth--;
}

// Entities and default attributes, which both multiply a file's size, are declared there.
static void on_doctype(void *data, const char *name, const char *system, const char *public,
                       int has_declarations) {
    (void)name, (void)system, (void)public;
    stop_unless(data, !has_declarations ||
                          FAIL_IN_XML(data, "a DOCTYPE with declarations, such as entities, is "
                                            "not allowed"));
}

// Only names go beyond ASCII in a model, so Latin-1 serves for any code page.
static int on_unknown_encoding(void *data, const char *name, XML_Encoding *encoding) {
    (void)data, (void)name;
    for (int byte = 0; byte < (int)COUNT_OF(encoding->map); byte++)
        encoding->map[byte] = byte;
    return XML_STATUS_OK;
}

// Expat copies each piece, and scans a token anew for each piece that it spans.
static bool feed(Xml *xml, Bytes bytes) {
    enum { PIECE = 32 << 20 };
    size_t done = 0;
    do {
        const size_t size = count_min(bytes.size - done, PIECE);
        if (XML_Parse(xml->parser, (const char *)bytes.data + done, (int)size,
                      done + size == bytes.size) != XML_STATUS_OK)
            return false;
        done += size;
    } while (done < bytes.size);
    return true;
}

bool xml_parse(Bytes bytes, const char *name, XmlHandlers handlers, Error *error) {
    Xml xml = {XML_ParserCreate(NULL), name, handlers, error};
    if (!xml.parser)
        return FAIL_NO_MEMORY(error);
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml.parser, handlers.text ? on_text : NULL);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    XML_SetUnknownEncodingHandler(xml.parser, on_unknown_encoding, NULL);
    const bool ok = feed(&xml, bytes);
    const enum XML_Error cause = XML_GetErrorCode(xml.parser);
    if (!ok && !xml.has_failed && cause == XML_ERROR_NO_MEMORY)
        error_set(error, ERROR_MEMORY, OUT_OF_MEMORY);
    else if (!ok && !xml.has_failed)
        xml_error(&xml, "bad XML: %s", XML_ErrorString(cause));
    XML_ParserFree(xml.parser);
    free(xml.text.items);
    return ok;
}
