#include "base/optional_library.h"

#include "base/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *optional_library_load(const char *file, const char *prefix, const char *const *names,
                                  size_t count, void *functions) {
    char own[PATH_MAX] = "";
    const char *home = getenv("HOME");
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library && home && *home == '/') {
        text_append(own, sizeof own, "%s/%s/lib/%s", home, prefix, file);
        library = dlopen(own, RTLD_NOW | RTLD_LOCAL);
    }
    for (size_t i = 0; library && i < count; i++) {
        void *function = dlsym(library, names[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
        library = function ? library : NULL;
    }
    const char *problem = library ? NULL : dlerror();
    return library || problem ? problem : "it cannot be loaded";
}
