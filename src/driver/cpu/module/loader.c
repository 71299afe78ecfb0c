#include "driver/cpu/module/loader.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "driver/cpu/core/device.h"
#include "driver/image.h"
#include "driver/report.h"
#include "format/cubin/cpu.h"

/* Higher ones are closed, so that many modules do not use up the program's descriptors. */
enum { HIGHEST_KEPT_DESCRIPTOR = 128 };

#ifdef __x86_64__
enum { THIS_MACHINE = EM_X86_64 };
#else
enum { THIS_MACHINE = EM_AARCH64 };
#endif

static CUresult check_header(const void *image, size_t size)
{
    Elf64_Ehdr header;
    if (size < sizeof header || memcmp(image, ELFMAG, SELFMAG) != 0 || image_elf_size(image) > size)
        return CUDA_ERROR_INVALID_IMAGE;
    memcpy(&header, image, sizeof header);
    return header.e_machine == THIS_MACHINE ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

/* The loader takes a path that it has seen before for the same library, and descriptors' numbers
 * recur. So a serial number is spelt into the path, in steps that lead nowhere. A debugger opens
 * the path too, and its "self" is not ours. */
static void name_descriptor(int fd, char *path, size_t capacity)
{
    static _Atomic uint32_t serial;
    char self[16] = "";
    if (readlink("/proc/self", self, sizeof self - 1) < 0)
        self[0] = '\0';
    size_t length = (size_t)snprintf(path, capacity, "/proc/%s/fd/", self);
    for (uint32_t bits = serial++; bits; bits >>= 1)
        length += (size_t)snprintf(path + length, capacity - length, bits & 1 ? "./" : "/");
    snprintf(path + length, capacity - length, "%d", fd);
}

/* A file in memory can be executed where every folder is mounted noexec. */
static CUresult open_from_memory(const void *image, size_t size, LoadedCubin *cubin)
{
    char path[128];
    if ((cubin->fd = descriptor_of_bytes("heddle-cubin", image, size)) < 0) {
        driver_say("cannot make a file in memory for the kernels' code: %s", strerror(errno));
        return CUDA_ERROR_OPERATING_SYSTEM;
    }
    name_descriptor(cubin->fd, path, sizeof path);
    if (!(cubin->library = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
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
    return module->version == CUBIN_VERSION && cubin_cpu_runs_here((CubinCpu)module->cpu)
               ? CUDA_SUCCESS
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

void loader_show_to_debugger(const void *data)
{
    Fatbin fatbin;
    FatbinImage image;
    LoadedCubin *kept;
    if (fatbin_open_unsized(&fatbin, data) == FATBIN_OK &&
        fatbin_best_image(&fatbin, FATBIN_CPU_CUBIN, DEVICE_ARCH, &image) && image.debug)
        loader_open(image.data, image.size, NULL, &kept);
} // NOLINT(clang-analyzer-unix.Malloc): the debugger needs it until the process ends
