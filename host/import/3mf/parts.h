// Reads the XML of a document's model parts: objects, and the items of the build.
#pragma once

#include "import/3mf/document.h"

// Reads the root part, and those that it refers to. Free the document even if this fails.
bool document_read(Document *document, Model *model);
void document_free(Document *document);
