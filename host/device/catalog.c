// Finds the usable devices of all platforms.
#include "device/opencl.h"

#include "base/array.h"
#include "base/text.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define POCL_NAME "Portable Computing Language"

typedef struct {
    cl_device_id device;
    bool ok; // all questions were answered
} Questions;

static void ask(Questions *questions, cl_device_info what, void *answer, size_t size) {
    questions->ok &= clGetDeviceInfo(questions->device, what, size, answer, NULL) == CL_SUCCESS;
}

static void ask_text(Questions *questions, cl_device_info what, char *text, size_t size) {
    char whole[1024] = "";
    ask(questions, what, whole, sizeof whole - 1);
    const Span trimmed = span_trim(span_of(whole));
    text[0] = '\0';
    text_append(text, size, "%.*s", (int)trimmed.length, trimmed.start);
}

// Buffers hold the host's own bytes, so the byte orders must agree.
static bool is_usable(cl_device_id device) {
    Questions questions = {device, true};
    cl_bool is_available = CL_FALSE;
    cl_bool has_compiler = CL_FALSE;
    cl_bool is_little_endian = CL_FALSE;
    char language[128];
    ask(&questions, CL_DEVICE_AVAILABLE, &is_available, sizeof is_available);
    ask(&questions, CL_DEVICE_COMPILER_AVAILABLE, &has_compiler, sizeof has_compiler);
    ask(&questions, CL_DEVICE_ENDIAN_LITTLE, &is_little_endian, sizeof is_little_endian);
    ask_text(&questions, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language);
    return questions.ok && is_available && has_compiler && strcmp(language, "OpenCL C 1.2") >= 0 &&
           (is_little_endian != CL_FALSE) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
}

static bool describe(cl_platform_id platform, cl_device_id device, DeviceInfo *info) {
    *info = (DeviceInfo){.handle = device};
    Questions questions = {device,
                           clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform - 1,
                                             info->platform, NULL) == CL_SUCCESS};
    cl_device_type type = 0;
    cl_uint vendor_id = 0; // as on the PCI bus
    size_t most_items[16] = {0};
    ask_text(&questions, CL_DEVICE_NAME, info->name, sizeof info->name);
    ask_text(&questions, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    ask_text(&questions, CL_DEVICE_VERSION, info->version, sizeof info->version);
    ask(&questions, CL_DEVICE_TYPE, &type, sizeof type);
    ask(&questions, CL_DEVICE_VENDOR_ID, &vendor_id, sizeof vendor_id);
    ask(&questions, CL_DEVICE_MAX_COMPUTE_UNITS, &info->compute_units, sizeof(cl_uint));
    ask(&questions, CL_DEVICE_MAX_WORK_ITEM_SIZES, most_items, sizeof most_items);
    ask(&questions, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, &info->vector_width, sizeof(cl_uint));
    ask(&questions, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof(cl_ulong));
    ask(&questions, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &info->max_buffer_bytes, sizeof(cl_ulong));
    // OpenCL 2 has withdrawn this question, so it may go unanswered.
    cl_bool is_unified = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified, NULL);
    info->shares_host_memory = is_unified;
    info->vendor = vendor_id == 0x10DE   ? VENDOR_NVIDIA
                   : vendor_id == 0x1002 ? VENDOR_AMD
                   : vendor_id == 0x8086 ? VENDOR_INTEL
                                         : VENDOR_OTHER;
    info->is_pocl = strcmp(info->platform, POCL_NAME) == 0;
    info->takes_register_limit = strcmp(info->platform, "NVIDIA CUDA") == 0;
    info->is_processor = type & CL_DEVICE_TYPE_CPU;
    // PoCL reports the processor's vectors even when it compiles for an older one.
    if (info->is_pocl && strstr(info->name, "-haswell-"))
        info->vector_width = 8;
    info->compute_units = (uint32_t)count_max(info->compute_units, 1);
    info->max_group_size = most_items[0];
    info->kind = DEVICE_ACCELERATOR;
    if (type & CL_DEVICE_TYPE_GPU)
        info->kind = DEVICE_GPU;
    else if (type & CL_DEVICE_TYPE_CPU)
        info->kind = DEVICE_CPU;
    return questions.ok;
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

static bool is_pocl(cl_platform_id platform) {
    char name[sizeof POCL_NAME] = "";
    return clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
           strcmp(name, POCL_NAME) == 0;
}

static bool find_devices(DeviceCatalog *catalog, Error *error) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    bool has_empty_pocl = false;
    for (size_t p = 0; p < count_min(platform_count, MAX_DEVICES); p++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count)) {
            has_empty_pocl |= is_pocl(platforms[p]);
            continue;
        }
        for (size_t d = 0; d < count_min(count, MAX_DEVICES); d++) {
            DeviceInfo info;
            if (catalog->count < MAX_DEVICES && is_usable(devices[d]) &&
                describe(platforms[p], devices[d], &info))
                insert_in_order(catalog, &info);
        }
    }
    catalog->advice = advice_on_missing_gpu(catalog);
    if (catalog->count == 0 && has_empty_pocl)
        catalog->advice = "PoCL is here but offers none, as when it cannot write its cache; set "
                          "XDG_CACHE_HOME to a folder that you can write to";
    return catalog->count > 0 ||
           FAIL(error, ERROR_DEVICE, "no OpenCL %s was found; %s",
                platform_count ? "1.2 device" : "platform",
                catalog->advice ? catalog->advice
                                : "install your GPU's OpenCL driver, or PoCL for the CPU (apt "
                                  "install pocl-opencl-icd), or use --device reference");
}

// PoCL aborts under a lower limit, as soon as it is listed.
static bool check_memory_limit(Error *error) {
    enum { LEAST_MEBIBYTES = 128 };
    struct rlimit limit;
    return getrlimit(RLIMIT_DATA, &limit) != 0 || limit.rlim_cur >= LEAST_MEBIBYTES << 20 ||
           FAIL(error, ERROR_MEMORY,
                "this process may use less than %d MiB, which is too little for OpenCL; raise "
                "ulimit -d",
                LEAST_MEBIBYTES);
}

// While one thread's question starts PoCL, another's gets no devices, or half-made ones.
bool device_catalog(DeviceCatalog *catalog, Error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    catalog->count = 0;
    drivers_start();
    if (!drivers_check_process(error) || !check_memory_limit(error))
        return false;
    pthread_mutex_lock(&lock);
    const bool ok = find_devices(catalog, error);
    pthread_mutex_unlock(&lock);
    return ok;
}
