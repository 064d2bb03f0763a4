// Runs assimp on a file system that holds only what the model may read.
#include "import/assimp/reader.h"

#include "base/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    struct aiFile interface; // first, so that one pointer serves for both
    Bytes bytes;
    size_t position;
} OpenFile;

typedef struct {
    const Model *model;
    Bytes bytes; // the model's
    Isolation *isolation;
    NameTable openings; // of each file
    bool is_out_of_memory;
} Files;

// Each importer may look at a file, and a scene may use one often. Only a cycle needs more.
enum { MOST_OPENINGS = 500 };

static size_t file_read(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle;
    count = size ? count_min(count, (file->bytes.size - file->position) / size) : 0;
    memcpy(buffer, file->bytes.data + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t file_tell(struct aiFile *handle) {
    return ((OpenFile *)handle)->position;
}

static size_t file_size(struct aiFile *handle) {
    return ((OpenFile *)handle)->bytes.size;
}

static enum aiReturn file_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)handle;
    const size_t starts[] = {
        [aiOrigin_SET] = 0, [aiOrigin_CUR] = file->position, [aiOrigin_END] = file->bytes.size};
    if (starts[origin] + offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->position = starts[origin] + offset;
    return aiReturn_SUCCESS;
}

// Assimp asks for the model by its name without the ending of its compression.
static Span plain_name(const Model *model) {
    const Span name = span_of(model->path);
    return span_slice(name, 0, name.length - path_compression(model->path).length);
}

static struct aiFile *file_open(struct aiFileIO *system, const char *name, const char *mode) {
    Files *files = (Files *)system->UserData;
    const Model *model = files->model;
    const Span own = plain_name(model);
    const bool is_model = strlen(name) == own.length && memcmp(name, own.start, own.length) == 0;
    char path[PATH_MAX];
    Error cause;
    if (mode[0] != 'r')
        return NULL;
    if (!is_model && !asset_check(&model->assets, name, path, &cause)) {
        // Assimp guesses at many names, so only a file that is there is worth a word.
        const bool warns = model->assets.is_default && access(name, F_OK) == 0;
        files->is_out_of_memory |=
            cause.kind == ERROR_MEMORY ||
            (warns && !model_warn(model, "a file is left out: %s", cause.message));
        return NULL;
    }
    uint32_t count = 0;
    name_table_find(&files->openings, span_of(name), &count);
    // Assimp would take minutes to wind its way back. This process is only a child.
    if (count == MOST_OPENINGS)
        _exit(1);
    files->is_out_of_memory |= !name_table_set(&files->openings, span_of(name), count + 1, &cause);
    struct stat status;
    if (!is_model && stat(path, &status) == 0)
        isolation_allow(files->isolation, (uint64_t)status.st_size);
    Bytes bytes = files->bytes;
    OpenFile *file = malloc(sizeof *file);
    if (!file || (!is_model && !file_bytes(path, &bytes, &cause))) {
        files->is_out_of_memory |= !file || cause.kind == ERROR_MEMORY;
        free(file);
        return NULL;
    }
    *file = (OpenFile){{.ReadProc = file_read,
                        .TellProc = file_tell,
                        .FileSizeProc = file_size,
                        .SeekProc = file_seek},
                       bytes};
    return &file->interface;
}

static void file_close(struct aiFileIO *system, struct aiFile *handle) {
    if (handle && ((OpenFile *)handle)->bytes.data != ((Files *)system->UserData)->bytes.data)
        free(((OpenFile *)handle)->bytes.data);
    free(handle);
}

struct aiScene *assimp_import(Model *model, Bytes bytes, Isolation *isolation) {
    Files files = {model, bytes, isolation};
    struct aiFileIO system = {file_open, file_close, (aiUserData)&files};
    char name[PATH_MAX] = "";
    text_append(name, sizeof name, "%.*s", (int)plain_name(model).length, model->path);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, 0);
    // A COLLADA file with no meshes would get a stick figure of its nodes.
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES,
                               model_has_extension(model, "dae zae"));
    struct aiScene *scene = (struct aiScene *)aiImportFileExWithProperties(
        name,
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenUVCoords |
            (places_own_textures(model) ? 0 : aiProcess_TransformUVCoords),
        &system, settings);
    name_table_free(&files.openings);
    if (files.is_out_of_memory)
        error_set(model->error, ERROR_MEMORY, OUT_OF_MEMORY);
    else if (!scene)
        error_set(model->error, ERROR_INPUT, "%s: it is damaged, or assimp cannot read it: %s",
                  model->path,
                  strstr(aiGetErrorString(), "bad_alloc")
                      ? "it asks for more memory than its size allows"
                      : aiGetErrorString());
    return files.is_out_of_memory ? NULL : scene;
}

bool assimp_reads(const char *extension) {
    return aiIsExtensionSupported(extension);
}
