// OpenCL devices, buffers and programs. Nothing here knows about rendering.
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { DEVICE_GPU, DEVICE_ACCELERATOR, DEVICE_CPU } DeviceKind;

typedef enum { VENDOR_OTHER, VENDOR_NVIDIA, VENDOR_AMD, VENDOR_INTEL } Vendor;

typedef struct {
    char name[256];
    char platform[128];
    char driver[128];
    char version[128]; // of OpenCL
    DeviceKind kind;
    Vendor vendor;
    bool is_processor; // a CPU, or a simulator that runs on one
    bool is_pocl;
    bool takes_register_limit; // as -cl-nv-maxrregcount
    bool shares_host_memory;
    uint32_t compute_units;
    size_t max_group_size; // in one dimension
    uint32_t vector_width; // floats in a native SIMD register
    uint64_t memory_bytes, max_buffer_bytes;
    void *handle;
} DeviceInfo;

enum { MAX_DEVICES = 64, TRANSFER_QUEUES = 2 };

// The devices that can run OpenCL C 1.2, GPUs first.
typedef struct {
    DeviceInfo devices[MAX_DEVICES];
    size_t count;
    const char *advice; // about a device that should be here and is not; may be NULL
} DeviceCatalog;

// A driver serves only the process that started it. In a child of that one, nothing here may be
// called, not even to free something.
void drivers_start(void);
bool drivers_are_inherited(void);
bool drivers_check_process(Error *error);

// Fails if there is none.
bool device_catalog(DeviceCatalog *catalog, Error *error);

typedef struct Device Device;

// `selector` is an index in the catalog, or part of a name.
bool device_open(const char *selector, Device **device, Error *error);
void device_close(Device *device);
const DeviceInfo *device_info(const Device *device);
// True of PoCL on a CPU, whose kernels can use the host's memory where it lies.
bool device_runs_in_process(const Device *device);
// One that it has not given before, from 1.
uint64_t device_new_number(Device *device);
const char *device_advice(const Device *device);

// Bytes that are kept for this device and driver, beside its compiled kernels. `path` is set to the
// file's.
bool device_remember(const Device *device, const char *name, const void *bytes, size_t size,
                     char path[PATH_MAX], Error *error);
bool device_recall(const Device *device, const char *name, void *bytes, size_t size);

// Zeroed, it is no buffer, and may be freed.
typedef struct {
    void *handle;
    size_t bytes;
} Buffer;

// `purpose` names the content in an error, as in "the tree's nodes".
bool buffer_create(Device *device, size_t bytes, const char *purpose, Buffer *buffer, Error *error);
bool buffer_create_from(Device *device, const void *content, size_t bytes, const char *purpose,
                        Buffer *buffer, Error *error);
// The same for content that kernels only read, and that lasts for as long as they do. PoCL reads it
// where it lies.
bool buffer_borrow(Device *device, const void *content, size_t bytes, const char *purpose,
                   Buffer *buffer, Error *error);
void buffer_free(Device *device, Buffer *buffer);
// Held in all the device's buffers now.
uint64_t device_bytes_in_use(const Device *device);

// Makes it anew, with its content lost, unless it is large enough.
bool buffer_reserve(Device *device, size_t bytes, const char *purpose, Buffer *buffer,
                    Error *error);

// These wait until they are done, but not for kernels: see device/chain.h. They may be called while
// other threads use other buffers.
typedef enum { MAP_TO_READ, MAP_TO_REPLACE, MAP_TO_CHANGE } MapMode;
// Returns NULL on failure.
void *buffer_map(Device *device, Buffer buffer, MapMode mode, Error *error);
// A new buffer, mapped so that its content is written once and in place.
void *buffer_create_mapped(Device *device, size_t bytes, const char *purpose, Buffer *buffer,
                           Error *error);
bool buffer_unmap(Device *device, Buffer buffer, void *mapped, Error *error);

// Host memory that the device can reach while the host goes on. Zeroed, it may be freed.
typedef struct {
    Buffer buffer;
    void *memory;
} Pinned;

bool pinned_reserve(Device *device, size_t bytes, Pinned *pinned, Error *error);
void pinned_free(Device *device, Pinned *pinned);

// Both belong to the device, which builds each source and options once. One thread at a time may
// use them.
typedef struct Program Program;
typedef struct Kernel Kernel;

// It is told the purpose of each program that has to be compiled, first, on the thread that asks.
typedef struct {
    void (*tell)(const char *purpose, void *context);
    void *context;
} CompileListener;
void device_set_compile_listener(Device *device, CompileListener listener);

bool program_get(Device *device, const char *source, const char *options, const char *purpose,
                 Program **program, Error *error);
bool kernel_get(Program *program, const char *name, Kernel **kernel, Error *error);
bool kernel_has_run(const Kernel *kernel);
// Stores the binary for later processes, if it is not stored yet.
void program_store(Program *program);

typedef struct {
    const void *value;
    size_t size;
} KernelArgument;

#define VALUE_ARGUMENT(variable) ((KernelArgument){&(variable), sizeof(variable)})
#define BUFFER_ARGUMENT(buffer) VALUE_ARGUMENT((buffer).handle)

bool kernel_set_arguments(Kernel *kernel, uint32_t first, const KernelArgument *arguments,
                          size_t count, Error *error);
