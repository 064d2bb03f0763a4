// Adds a document's resources and finds them, and reads those that give colour.
#pragma once

#include "import/3mf/document.h"

// NULL if there is none.
Resource *find_resource(const Document *document, uint32_t part, uint32_t id);
// For the element that is starting. NULL if it fails; else good until the next is added.
Resource *add_resource(Document *document, const Xml *xml, uint32_t part, ResourceKind kind);

// Passes over an element that is neither a texture, nor a group of properties, nor one in it.
bool read_property_element(Document *document, const Xml *xml, uint32_t part, Span element);
