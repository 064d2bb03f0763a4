// Writes zip files, for the tests and the fuzzer of 3MF.
#pragma once

#include "base/file_bytes.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

typedef struct {
    const char *name;
    Span content;
    uint32_t stated_size; // 0 for the true one
} ZipEntry;

// In a zlib stream, the bare deflate data lies between a header of 2 bytes and a checksum of 4.
static inline void zip_add(const ZipEntry *entry, FILE *file, FILE *directory) {
    const Span content = entry->content;
    uLongf size = compressBound(content.length);
    uint8_t *packed = malloc(size);
    compress2(packed, &size, (const Bytef *)content.start, content.length, 1);
    const uint16_t start[] = {20, 1 << 11, Z_DEFLATED, 0, 33};
    const uint32_t sizes[] = {(uint32_t)crc32_z(0, (const Bytef *)content.start, content.length),
                              (uint32_t)size - 6,
                              entry->stated_size ? entry->stated_size : (uint32_t)content.length,
                              (uint32_t)strlen(entry->name)};
    const uint32_t offset = (uint32_t)ftell(file);
    fwrite("PK\3\4", 4, 1, file);
    fwrite("PK\1\2\24\0", 6, 1, directory);
    for (int i = 0; i < 2; i++) {
        fwrite(start, sizeof start, 1, i ? directory : file);
        fwrite(sizes, sizeof sizes, 1, i ? directory : file);
    }
    fwrite((uint16_t[5]){0}, 10, 1, directory);
    fwrite(&offset, sizeof offset, 1, directory);
    fputs(entry->name, directory);
    fputs(entry->name, file);
    fwrite(packed + 2, size - 6, 1, file);
    free(packed);
}

// The caller frees the data.
static inline Bytes zip_entries(const ZipEntry *entries, size_t count) {
    char *zip = NULL;
    char *listing = NULL;
    size_t zip_size = 0;
    size_t listing_size = 0;
    FILE *file = open_memstream(&zip, &zip_size);
    FILE *directory = open_memstream(&listing, &listing_size);
    for (size_t i = 0; i < count; i++)
        zip_add(&entries[i], file, directory);
    fclose(directory);
    const uint32_t end[] = {
        0x06054B50, 0, (uint32_t)count * 0x10001, (uint32_t)listing_size, (uint32_t)ftell(file), 0};
    fwrite(listing, listing_size, 1, file);
    fwrite(end, 22, 1, file);
    fclose(file);
    free(listing);
    return (Bytes){(uint8_t *)zip, zip_size};
}

// A 3MF from text in which | separates the parts that are listed here; empty ones are left out. Its
// texture /a.tga has an opaque red texel, and a clear green one to the right of it.
static inline Bytes zip_3mf(Span text) {
    static const char *const names[] = {"3D/3dmodel.model",
                                        "3D/Objects/W\xC3\xBCrfel 1.model",
                                        "Metadata/model_settings.config",
                                        "Metadata/project_settings.config",
                                        "Metadata/Slic3r_PE_model.config",
                                        "Metadata/Slic3r_PE.config",
                                        "_rels/.rels"};
    static const uint8_t tga[26] = {[2] = 2, [12] = 2, [14] = 1, [16] = 32, 8,  0,
                                    0,       255,      255,      0,         255};
    ZipEntry entries[1 + COUNT_OF(names)] = {{"a.tga", {(const char *)tga, sizeof tga}}};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        entries[count] = (ZipEntry){names[i], span_next_field(&text, '|')};
        count += entries[count].content.length > 0;
    }
    return zip_entries(entries, count);
}
