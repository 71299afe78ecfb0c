/* NVIDIA's driver does not know our fatbins, so it is given the image inside. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "driver/image.h"
#include "driver/nvidia/nvidia.h"
#include "driver/report.h"

/* A library that the trial loaded, and that nobody has asked for yet. */
typedef struct Trial {
    const void *fatbin;
    CUlibrary library;
} Trial;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Trial *trials;
static size_t trial_count;
static bool trial_holds_context; /* the primary one, on behalf of the first to ask for it */

static uint32_t current_arch(void)
{
    CUdevice device = 0;
    int major = 0, minor = 0;
    nvidia.cuCtxGetDevice(&device); /* libraries load without a context */
    nvidia.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    nvidia.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return (uint32_t)(major * 10 + minor);
}

static bool choose_image(const Fatbin *fatbin, FatbinImage *image)
{
    uint32_t arch = current_arch();
    if (fatbin_best_image(fatbin, FATBIN_NVIDIA_CUBIN, arch, image) && image->arch <= arch &&
        image->arch / 10 == arch / 10)
        return true;
    return fatbin_best_image(fatbin, FATBIN_PTX, arch, image);
}

/* Leaves alone what is not ours. */
static CUresult unwrap(const void **data)
{
    Fatbin fatbin;
    FatbinImage image;
    if (!*data || image_kind(*data) != IMAGE_FATBIN)
        return CUDA_SUCCESS;
    FatbinStatus status = fatbin_open_unsized(&fatbin, *data);
    if (status == FATBIN_FROM_NVCC)
        return CUDA_SUCCESS;
    if (status != FATBIN_OK)
        return CUDA_ERROR_INVALID_IMAGE;
    if (!choose_image(&fatbin, &image))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    *data = image.data;
    return CUDA_SUCCESS;
}

static const void *fatbin_of(const void *image)
{
    Fatbin fatbin;
    bool ours = image && image_kind(image) == IMAGE_FATBIN &&
                fatbin_open_unsized(&fatbin, image) == FATBIN_OK;
    return ours ? fatbin.bytes : NULL;
}

static CUlibrary take_trial(const void *image)
{
    const void *fatbin = fatbin_of(image);
    CUlibrary library = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < trial_count && !library; i++) {
        if (trials[i].fatbin == fatbin) {
            library = trials[i].library;
            trials[i] = trials[--trial_count];
        }
    }
    pthread_mutex_unlock(&lock);
    return library;
}

void nvidia_forget_image(const void *image)
{
    take_trial(image);
}

static CUresult load_data_ex(CUmodule *module, const void *image, unsigned count,
                             CUjit_option *options, void **values)
{
    CUresult status = unwrap(&image);
    return status ? status : nvidia.cuModuleLoadDataEx(module, image, count, options, values);
}

static CUresult load_data(CUmodule *module, const void *image)
{
    return load_data_ex(module, image, 0, NULL, NULL);
}

static CUresult load_file(CUmodule *module, const char *path)
{
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS)
        status = load_data(module, file.data);
    free(file.data);
    return status;
}

static CUresult load_library(CUlibrary *library, const void *image, CUjit_option *options,
                             void **values, unsigned count, CUlibraryOption *library_options,
                             void **library_values, unsigned library_count)
{
    if (library && count == 0 && (*library = take_trial(image)))
        return CUDA_SUCCESS;
    CUresult status = unwrap(&image);
    return status ? status
                  : nvidia.cuLibraryLoadData(library, image, options, values, count,
                                             library_options, library_values, library_count);
}

static CUresult load_library_file(CUlibrary *library, const char *path, CUjit_option *options,
                                  void **values, unsigned count, CUlibraryOption *library_options,
                                  void **library_values, unsigned library_count)
{
    (void)library_options, (void)library_values, (void)library_count; /* they concern the buffer */
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS)
        status = load_library(library, file.data, options, values, count, NULL, NULL, 0);
    free(file.data);
    return status;
}

/* Our objects and archives carry fatbins too, and all of them give the linker PTX. */
static CUresult link_data(CUlinkState link, CUjitInputType type, void *data, size_t bytes,
                          const char *name, unsigned count, CUjit_option *options, void **values)
{
    ImageScan scan = {data, data ? bytes : 0};
    FatbinImage ptx;
    if (!image_next_ptx(&scan, FATBIN_PTX, current_arch(), &ptx))
        return nvidia.cuLinkAddData(link, type, data, bytes, name, count, options, values);
    CUresult status;
    do
        status = nvidia.cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)ptx.data, ptx.size + 1, name,
                                      count, options, values);
    while (status == CUDA_SUCCESS && image_next_ptx(&scan, FATBIN_PTX, current_arch(), &ptx));
    return status;
}

static CUresult link_file(CUlinkState link, CUjitInputType type, const char *path, unsigned count,
                          CUjit_option *options, void **values)
{
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS && !image_is_empty_archive(file.data, file.size))
        status = link_data(link, type, file.data, file.size + (type == CU_JIT_INPUT_PTX), path,
                           count, options, values);
    free(file.data);
    return status;
}

static CUresult retain_primary(CUcontext *context, CUdevice device)
{
    CUresult status = nvidia.cuDevicePrimaryCtxRetain(context, device);
    pthread_mutex_lock(&lock);
    if (status == CUDA_SUCCESS && trial_holds_context) {
        nvidia.cuDevicePrimaryCtxRelease(device);
        trial_holds_context = false;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void nvidia_wrap_loaders(DriverTable *table)
{
    table->cuModuleLoad = load_file;
    table->cuModuleLoadData = load_data;
    table->cuModuleLoadDataEx = load_data_ex;
    table->cuModuleLoadFatBinary = load_data;
    table->cuLibraryLoadData = load_library;
    table->cuLibraryLoadFromFile = load_library_file;
    table->cuLinkAddData = link_data;
    table->cuLinkAddFile = link_file;
    table->cuDevicePrimaryCtxRetain = retain_primary;
}

/* A library's code is compiled when its module is asked for. */
static bool try_as_library(const void *fatbin, const void *image)
{
    int version = 0;
    Trial trial = {fatbin, NULL};
    nvidia.cuDriverGetVersion(&version);
    if (version < DRIVER_VERSION_WITH_LIBRARIES ||
        nvidia.cuLibraryLoadData(&trial.library, image, NULL, NULL, 0, NULL, NULL, 0))
        return false;
    if (nvidia.cuLibraryGetModule(&(CUmodule){NULL}, trial.library)) {
        nvidia.cuLibraryUnload(trial.library);
        return false;
    }
    trials[trial_count++] = trial;
    return true;
}

static bool try_image(const void *image, bool keeps, NvidiaProblem *problem)
{
    char log[512] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    const void *fatbin = fatbin_of(image);
    CUmodule module = NULL;
    CUresult status = unwrap(&image);
    if (status == CUDA_SUCCESS && keeps && try_as_library(fatbin, image))
        return true;
    if (status == CUDA_SUCCESS)
        status = nvidia.cuModuleLoadDataEx(&module, image, 2, options, values);
    if (status == CUDA_SUCCESS) {
        nvidia.cuModuleUnload(module);
        return true;
    }
    log[strcspn(log, "\n")] = '\0';
    snprintf(problem->text, sizeof problem->text, "%s on sm_%u%s%s", driver_error_name(status),
             current_arch(), *log ? ": " : "", log);
    return false;
}

bool nvidia_can_load(const void *const *images, size_t count, NvidiaProblem *problem)
{
    if (count == 0 || !(trials = calloc(count, sizeof *trials)))
        return true;
    int devices = 0;
    CUcontext trial_context = NULL;
    nvidia.cuDeviceGetCount(&devices);
    CUresult status = nvidia.cuDevicePrimaryCtxRetain(&trial_context, 0);
    if (status) {
        snprintf(problem->text, sizeof problem->text, "making a context gives %s",
                 driver_error_name(status));
        return devices > 1; /* the program may mean to use another */
    }

    bool loaded = true;
    nvidia.cuCtxPushCurrent(trial_context);
    for (size_t i = 0; i < count && loaded; i++)
        loaded = try_image(images[i], devices == 1, problem);
    trial_holds_context = loaded && devices == 1;
    while (!trial_holds_context && trial_count > 0)
        nvidia.cuLibraryUnload(trials[--trial_count].library);
    CUcontext popped;
    nvidia.cuCtxPopCurrent(&popped);
    if (!trial_holds_context)
        nvidia.cuDevicePrimaryCtxRelease(0);
    return loaded;
}
