#include "driver/cpu/module/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/library.h"
#include "base/os/object.h"
#include "driver/cpu.h"
#include "driver/cpu/core/device.h"
#include "driver/report.h"
#include "format/cubin/cpu.h"
#include "format/fatbin/fatbin.h"

/* Higher ones are closed, so that many modules do not use up the program's descriptors. */
enum { HIGHEST_KEPT_DESCRIPTOR = 128 };

static CUresult check_header(const void *image, size_t size)
{
    if (!object_is_whole(image, size))
        return CUDA_ERROR_INVALID_IMAGE;
    return object_is_for_this_processor(image) ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

/* A file in memory can be executed where every folder is mounted noexec. */
static CUresult open_from_memory(const void *image, size_t size, LoadedCubin *cubin)
{
    if ((cubin->fd = descriptor_of_bytes("heddle-cubin", image, size)) < 0) {
        driver_say("cannot make a file in memory for the kernels' code: %s", strerror(errno));
        return CUDA_ERROR_OPERATING_SYSTEM;
    }
    if (!(cubin->library = library_open_descriptor(cubin->fd))) {
        driver_say("cannot load the kernels' code (%s); that needs /proc, and address space",
                   dlerror());
        return CUDA_ERROR_INVALID_IMAGE;
    }
    if (cubin->fd > HIGHEST_KEPT_DESCRIPTOR) {
        close(cubin->fd);
        cubin->fd = -1;
    }
    return CUDA_SUCCESS;
}

static CUresult check_module(const CubinModule *module)
{
    if (!module)
        return CUDA_ERROR_INVALID_IMAGE;
    bool is_known = module->version >= CUBIN_OLDEST_VERSION && module->version <= CUBIN_VERSION;
    return is_known && cubin_cpu_runs_here((CubinCpu)module->cpu) ? CUDA_SUCCESS
                                                                  : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

CUresult loader_open(const void *image, size_t size, const char *path, LoadedCubin **result)
{
    CUresult status = check_header(image, size);
    LoadedCubin *cubin = status ? NULL : malloc(sizeof *cubin);
    if (!cubin)
        return status ? status : CUDA_ERROR_OUT_OF_MEMORY;
    *cubin = (LoadedCubin){.library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL, .fd = -1};
    if (!cubin->library)
        status = open_from_memory(image, size, cubin);
    if (status == CUDA_SUCCESS)
        status = check_module(cubin->module = dlsym(cubin->library, CUBIN_SYMBOL));
    if (status)
        loader_close(cubin);
    else
        *result = cubin;
    return status;
}

void loader_close(LoadedCubin *cubin)
{
    if (cubin->library)
        dlclose(cubin->library);
    if (cubin->fd >= 0)
        close(cubin->fd);
    free(cubin);
}

void cpu_show_to_debugger(const void *data)
{
    Fatbin fatbin;
    FatbinImage image;
    LoadedCubin *kept;
    if (fatbin_open_unsized(&fatbin, data) == FATBIN_OK &&
        fatbin_best_image(&fatbin, FATBIN_CPU_CUBIN, card_code_arch(), &image) && image.debug)
        loader_open(image.data, image.size, NULL, &kept);
} // NOLINT(clang-analyzer-unix.Malloc): the debugger needs it until the process ends
