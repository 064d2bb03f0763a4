// Finds the usable devices of all platforms.
#include "device/opencl.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

static void device_text(cl_device_id device, cl_device_info what, char *text, size_t size) {
    char whole[1024] = "";
    clGetDeviceInfo(device, what, sizeof whole - 1, whole, NULL);
    const Span trimmed = span_trim(span_of(whole));
    text[0] = '\0';
    text_append(text, size, "%.*s", (int)trimmed.length, trimmed.start);
}

static bool is_usable(cl_device_id device) {
    cl_bool is_available = CL_FALSE;
    cl_bool has_compiler = CL_FALSE;
    char language[128];
    clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof is_available, &is_available, NULL);
    clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler, &has_compiler, NULL);
    device_text(device, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language);
    return is_available && has_compiler && strcmp(language, "OpenCL C 1.2") >= 0;
}

static DeviceInfo describe(cl_platform_id platform, cl_device_id device) {
    DeviceInfo info = {.handle = device};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info.platform - 1, info.platform, NULL);
    device_text(device, CL_DEVICE_NAME, info.name, sizeof info.name);
    device_text(device, CL_DRIVER_VERSION, info.driver, sizeof info.driver);
    info.is_pocl = strcmp(info.platform, "Portable Computing Language") == 0;

    cl_device_type type = 0;
    cl_bool is_unified = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info.compute_units,
                    NULL);
    clGetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof(cl_uint),
                    &info.vector_width, NULL);
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info.memory_bytes, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &info.max_buffer_bytes,
                    NULL);
    info.is_processor = type & CL_DEVICE_TYPE_CPU;
    // PoCL reports the processor's vectors even when it compiles for an older one.
    if (info.is_pocl && strstr(info.name, "-haswell-"))
        info.vector_width = 8;
    info.shares_host_memory = is_unified;
    info.compute_units = (uint32_t)count_max(info.compute_units, 1);
    info.kind = DEVICE_ACCELERATOR;
    if (type & CL_DEVICE_TYPE_GPU)
        info.kind = DEVICE_GPU;
    else if (type & CL_DEVICE_TYPE_CPU)
        info.kind = DEVICE_CPU;
    return info;
}

// Lower is likelier to be fast: a card before an integrated GPU, and PoCL before other CPU drivers.
static int rank(const DeviceInfo *info) {
    const bool is_second_choice =
        info->kind == DEVICE_CPU ? !info->is_pocl : info->shares_host_memory;
    return 2 * (int)info->kind + is_second_choice;
}

static void insert_in_order(DeviceCatalog *catalog, const DeviceInfo *info) {
    size_t place = catalog->count++;
    for (; place > 0 && rank(&catalog->devices[place - 1]) > rank(info); place--)
        catalog->devices[place] = catalog->devices[place - 1];
    catalog->devices[place] = *info;
}

static const char *advice_on_missing_gpu(const DeviceCatalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) {
        if (strstr(catalog->devices[i].platform, "NVIDIA"))
            return NULL;
    }
    if (access("/dev/nvidiactl", F_OK) != 0)
        return NULL;
    return "the NVIDIA driver is here, but OpenCL does not list its GPU; as root, run: mkdir -p "
           "/etc/OpenCL/vendors && echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd";
}

bool device_catalog(DeviceCatalog *catalog, Error *error) {
    catalog->count = 0;
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (size_t p = 0; p < count_min(platform_count, MAX_DEVICES); p++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count))
            continue;
        for (size_t d = 0; d < count_min(count, MAX_DEVICES); d++) {
            if (catalog->count < MAX_DEVICES && is_usable(devices[d])) {
                const DeviceInfo info = describe(platforms[p], devices[d]);
                insert_in_order(catalog, &info);
            }
        }
    }
    catalog->advice = advice_on_missing_gpu(catalog);
    return catalog->count > 0 ||
           FAIL(error, ERROR_DEVICE, "no OpenCL %s was found; %s",
                platform_count ? "1.2 device" : "platform",
                catalog->advice ? catalog->advice
                                : "install your GPU's OpenCL driver, or PoCL for the CPU (apt "
                                  "install pocl-opencl-icd), or use --device reference");
}
