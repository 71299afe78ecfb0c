#include <dlfcn.h>
#include <stdio.h>

#include "base/os/library.h"
#include "driver/nvidia/nvidia.h"
#include "driver/report.h"

DriverTable nvidia;
static __typeof__(cuGetProcAddress) *get_proc_address;

#define AS_SYMBOL(name, suffix, ...) {#name suffix, offsetof(DriverTable, name)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {DRIVER_API(AS_SYMBOL)};

static bool a_card_answers(void *library, NvidiaProblem *problem)
{
    __typeof__(cuInit) *init = (__typeof__(init))dlsym(library, "cuInit");
    __typeof__(cuDeviceGetCount) *get_count =
        (__typeof__(get_count))dlsym(library, "cuDeviceGetCount");
    CUresult status = init && get_count ? init(0) : CUDA_ERROR_STUB_LIBRARY;
    int count = 0;
    if (status == CUDA_SUCCESS)
        status = get_count(&count);
    if (status == CUDA_SUCCESS && count > 0)
        return true;
    if (status == CUDA_SUCCESS)
        status = CUDA_ERROR_NO_DEVICE;
    problem->card_is_present = status != CUDA_ERROR_NO_DEVICE && status != CUDA_ERROR_STUB_LIBRARY;
    snprintf(problem->text, sizeof problem->text, "NVIDIA's driver gives %s",
             driver_error_name(status));
    return false;
}

bool nvidia_fill(DriverTable *table, NvidiaProblem *problem)
{
    problem->card_is_present = false;
    const char *why;
    void *library = library_open_genuine("libcuda.so.1", RTLD_NOW | RTLD_LOCAL, &why);
    if (!library) {
        snprintf(problem->text, sizeof problem->text, "NVIDIA's driver is not installed (%s)", why);
        return false;
    }
    if (!a_card_answers(library, problem))
        return false;

    table->kind = DRIVER_NVIDIA;
    nvidia_fill_from_older_symbols(table, library);
    for (size_t i = 0; i < ARRAY_LEN(symbols); i++) {
        void *function = dlsym(library, symbols[i].name);
        if (function)
            *(void **)((char *)table + symbols[i].offset) = function;
    }
    get_proc_address = (__typeof__(get_proc_address))dlsym(library, "cuGetProcAddress_v2");
    nvidia = *table;
    nvidia_wrap_loaders(table);
    return true;
}

CUresult nvidia_find_function(const char *name, void **function, int version, cuuint64_t flags,
                              CUdriverProcAddressQueryResult *status)
{
    if (get_proc_address)
        return get_proc_address(name, function, version, flags, status);
    if (status)
        *status = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
