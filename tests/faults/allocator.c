// The program's own malloc, which every library in it then calls.
#include "faults/faults.h"

#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif
#define STAND_IN __attribute__((visibility("default"), no_sanitize("address"), noinline))

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);

// The code whose allocations may fail.
static struct {
    uintptr_t start, size;
    bool is_jansson;
} callers[16];
static size_t caller_count;

static int note_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    static const char *const libraries[] = {"/libjansson",   "/libz.",    "/libpng",
                                            "/libturbojpeg", "/libwebp.", "/libstb"};
    bool is_wanted = !module->dlpi_name[0];
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        is_wanted |= strstr(module->dlpi_name, libraries[i]) != NULL;
    for (const ElfW(Phdr) *part = module->dlpi_phdr;
         is_wanted && part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_flags & PF_X && caller_count < sizeof callers / sizeof *callers) {
            callers[caller_count].start = module->dlpi_addr + part->p_vaddr;
            callers[caller_count].is_jansson = strstr(module->dlpi_name, libraries[0]);
            callers[caller_count++].size = part->p_memsz;
        }
    }
    return 0;
}

void fault_find_allocators(void) {
    if (caller_count == 0)
        dl_iterate_phdr(note_module, NULL);
}

__attribute__((no_sanitize("address"))) static bool fails(const void *caller, const char *call,
                                                          size_t size) {
    // Jansson 2.14 drops a character when its buffer for one token cannot double, and does not
    // tell.
    const bool may_be_token = size >= 32 && (size & (size - 1)) == 0;
    for (size_t i = 0; i < caller_count; i++) {
        if ((uintptr_t)caller - callers[i].start < callers[i].size &&
            !(callers[i].is_jansson && may_be_token) && fault_is_due(FAULT_ALLOCATION, call)) {
            errno = ENOMEM;
            return true;
        }
    }
    return false;
}

STAND_IN void *malloc(size_t size) {
    return fails(__builtin_return_address(0), __func__, size) ? NULL : REAL(malloc)(size);
}

STAND_IN void *calloc(size_t count, size_t size) {
    return fails(__builtin_return_address(0), __func__, size) ? NULL : REAL(calloc)(count, size);
}

STAND_IN void *realloc(void *block, size_t size) {
    return fails(__builtin_return_address(0), __func__, size) ? NULL : REAL(realloc)(block, size);
}

STAND_IN char *strdup(const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = fails(__builtin_return_address(0), __func__, size) ? NULL : REAL(malloc)(size);
    return copy ? memcpy(copy, text, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
