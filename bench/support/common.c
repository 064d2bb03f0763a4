#include "common.h"

Error bench_error;

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory || FAIL_NO_MEMORY(&bench_error));
    return memory;
}

Device *bench_device(int argument_count, char **arguments) {
    if (argument_count > 2 || (argument_count == 2 && arguments[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [DEVICE]\nDEVICE is an index or part of a name.\n",
                arguments[0]);
        exit(2);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    Device *device = NULL;
    require(device_open(argument_count > 1 ? arguments[1] : "0", &device, &bench_error));
    const DeviceInfo *info = device_info(device);
    printf("%s, %u compute units, %s %s\n\n", info->name, info->compute_units, info->platform,
           info->driver);
    return device;
}

double median(double *values, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        for (size_t i = sorted; i > 0 && values[i] < values[i - 1]; i--) {
            const double held = values[i];
            values[i] = values[i - 1];
            values[i - 1] = held;
        }
    }
    return values[count / 2];
}
