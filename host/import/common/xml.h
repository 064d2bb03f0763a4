// Reads XML as a stream of elements. Names lose their namespace prefix, and entities are refused.
#pragma once

#include "base/file_bytes.h"
#include "base/text.h"

typedef struct Xml Xml;

// Each may be NULL. One that returns false has set the error, and ends the reading.
typedef struct {
    bool (*start)(void *context, const Xml *xml, const char *element);
    // All the text of an element that holds no others, trimmed, just before its end.
    bool (*text)(void *context, const Xml *xml, const char *element, Span text);
    bool (*end)(void *context, const Xml *xml, const char *element);
    void *context;
} XmlHandlers;

enum { MAX_XML_DEPTH = 4096 };

// `name` is for messages.
bool xml_parse(Bytes bytes, const char *name, XmlHandlers handlers, Error *error);

// Of the element that is starting. NULL if it has no such attribute.
const char *xml_attribute(const Xml *xml, const char *name);

// Sets an error that names the file and the line.
void xml_error(const Xml *xml, const char *format, ...) PRINTF_LIKE(2);
#define FAIL_IN_XML(...) (xml_error(__VA_ARGS__), false)
