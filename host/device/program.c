// Builds programs, and keeps them and their kernels for the life of the device.
#include "base/text.h"
#include "device/opencl.h"

#include <stdlib.h>
#include <string.h>

struct Program {
    Device *device;
    cl_program handle;
    uint64_t key;
    bool is_stored;
    Kernel *kernels;
    Program *next;
    // Its options, and after their 0 its source. Comparing them is far quicker than making the key.
    char texts[];
};

static cl_int build(const Device *device, cl_program program, const char *options) {
    cl_device_id id = device->info.handle;
    return clBuildProgram(program, 1, &id, options, NULL, NULL);
}

static bool fail_with_log(const Device *device, cl_program program, cl_int status, Error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device->info.handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return FAIL_NO_MEMORY(error);
    clGetProgramBuildInfo(program, device->info.handle, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *advice = strstr(log, "unknown target CPU")
                             ? "this PoCL is older than the processor; install the package "
                               "pocl-opencl-icd, or conda-forge's pocl"
                             : "try another device or a newer driver";
    error_set(error, ERROR_DEVICE,
              "%s could not compile the kernels (OpenCL error %d); %s. It said:", device->info.name,
              status, advice);
    text_append(error->message, sizeof error->message, "\n%s", log);
    free(log);
    return false;
}

static bool load_or_compile(Program *program, const char *source, const char *options,
                            const char *purpose, Error *error) {
    const Device *device = program->device;
    program->handle = binary_cache_load(device, program->key);
    program->is_stored = program->handle && build(device, program->handle, options) == CL_SUCCESS;
    if (program->is_stored)
        return true;
    if (program->handle)
        clReleaseProgram(program->handle);

    program->is_stored = device->info.is_pocl && pocl_cache_has(program->key);
    if (!program->is_stored && device->listener.tell)
        device->listener.tell(purpose, device->listener.context);
    cl_int status = CL_SUCCESS;
    program->handle = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!opencl_ok(device, status, "take in the kernels", error))
        return false;
    status = build(device, program->handle, options);
    return status == CL_SUCCESS || fail_with_log(device, program->handle, status, error);
}

static void program_free(Program *program) {
    while (program->kernels) {
        Kernel *kernel = program->kernels;
        program->kernels = kernel->next;
        clReleaseKernel(kernel->handle);
        free(kernel);
    }
    if (program->handle)
        clReleaseProgram(program->handle);
    free(program);
}

void device_set_compile_listener(Device *device, CompileListener listener) {
    device->listener = listener;
}

bool program_get(Device *device, const char *source, const char *options, const char *purpose,
                 Program **program, Error *error) {
    const size_t options_size = strlen(options) + 1;
    for (*program = device->programs; *program; *program = (*program)->next) {
        if (strcmp((*program)->texts, options) == 0 &&
            strcmp((*program)->texts + options_size, source) == 0)
            return true;
    }
    const size_t source_size = strlen(source) + 1;
    Program *fresh = malloc(sizeof *fresh + options_size + source_size);
    if (!fresh)
        return FAIL_NO_MEMORY(error);
    *fresh = (Program){.device = device,
                       .key = binary_cache_key(device, source, options),
                       .next = device->programs};
    memcpy(fresh->texts, options, options_size);
    memcpy(fresh->texts + options_size, source, source_size);
    if (!load_or_compile(fresh, source, options, purpose, error)) {
        program_free(fresh);
        return false;
    }
    *program = device->programs = fresh;
    return true;
}

void program_store(Program *program) {
    if (program->is_stored)
        return;
    if (program->device->info.is_pocl)
        pocl_cache_mark(program->key);
    else
        binary_cache_store(program->handle, program->key);
    program->is_stored = true;
}

void programs_free(Device *device) {
    while (device->programs) {
        Program *program = device->programs;
        device->programs = program->next;
        program_free(program);
    }
}

bool kernel_get(Program *program, const char *name, Kernel **kernel, Error *error) {
    for (*kernel = program->kernels; *kernel; *kernel = (*kernel)->next) {
        if (strcmp((*kernel)->name, name) == 0)
            return true;
    }
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program->handle, name, &status);
    if (!opencl_ok(program->device, status, "create a kernel", error))
        return false;
    const DeviceInfo *info = &program->device->info;
    size_t most = 0;
    status = clGetKernelWorkGroupInfo(handle, info->handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof most,
                                      &most, NULL);
    Kernel *fresh = status == CL_SUCCESS ? malloc(sizeof *fresh) : NULL;
    if (!fresh) {
        clReleaseKernel(handle);
        return opencl_ok(program->device, status, "describe a kernel", error) &&
               FAIL_NO_MEMORY(error);
    }
    *fresh =
        (Kernel){.handle = handle,
                 .max_group_size = (uint32_t)count_max(count_min(most, info->max_group_size), 1),
                 .device = program->device,
                 .next = program->kernels};
    strncpy(fresh->name, name, sizeof fresh->name - 1);
    *kernel = program->kernels = fresh;
    return true;
}

bool kernel_has_run(const Kernel *kernel) {
    return kernel->has_run;
}

bool kernel_set_arguments(Kernel *kernel, uint32_t first, const KernelArgument *arguments,
                          size_t count, Error *error) {
    cl_int status = CL_SUCCESS;
    for (uint32_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(kernel->handle, first + i, arguments[i].size, arguments[i].value);
    return opencl_ok(kernel->device, status, "take a kernel's arguments", error);
}
