#include "compiler/driver/advice.h"

#include <string.h>

#include "base/text.h"

#define NO_MAIN "no file defines main(); to compile without linking, add -c"
#define NO_THREADS \
    "host code cannot use threadIdx or its kin; mark the function __global__ or __device__"

/* A row applies to a message of the linker's that has both `text` and `detail`. */
static const struct {
    const char *text, *detail, *advice;
} link_errors[] = {
    {"undefined reference to `main'", "", NO_MAIN},
    {"undefined symbol: main", "", NO_MAIN},
    {"undefined", "__heddle_threadIdx", NO_THREADS},
    {"undefined", "__heddle_block", NO_THREADS},
    {"undefined", "__heddle_gridDim", NO_THREADS},
    {"attempted static link of dynamic object", "libcudart",
     "the runtime loads code as a program runs, so it cannot be linked with -static; "
     "-static-libstdc++ and -static-libgcc work"},
    {"__cudaRegisterLinkedBinary_", "",
     "relocatable device code needs a device link; link with 'heddle cc', or add the object that "
     "-dlink makes"},
};

/* Known by the start of a header's name, and of the NAME in -lNAME. */
static const struct {
    const char *header, *library, *name;
} missing_libraries[] = {
    {"cudnn", "cudnn", "cuDNN"},
    {"cusparseLt", "cusparseLt", "cuSPARSELt"},
    {"cusolverSp", "cusolverSp", "cuSolverSP, the sparse part of cuSOLVER"},
    {"cusolverRf", "cusolverRf", "cuSolverRF"},
    {"cusolverM", "cusolverM", "cuSOLVER for several GPUs"},
    {"cufftw", "cufftw", "cuFFTW"},
    {"nccl_device", "nccl_device", "NCCL for kernels"},
    {"npp", "npp", "NPP"},
    {"nvjpeg", "nvjpeg", "nvJPEG"},
    {"cutensor", "cutensor", "cuTENSOR"},
    {"NvInfer", "nvinfer", "TensorRT"},
    {"nvvm", "nvvm", "libNVVM"},
    {"cupti", "cupti", "CUPTI"},
    {"cufile", "cufile", "cuFile"},
    {"cudla", "cudla", "cuDLA"},
    {"optix", "optix", "OptiX"},
    {"nvgraph", "nvgraph", "nvGRAPH"},
    {"nvshmem", "nvshmem", "NVSHMEM"},
};

static const char *advise_library(Arena *arena, const char *name, bool is_header)
{
    for (size_t i = 0; i < ARRAY_LEN(missing_libraries); i++) {
        if (starts_with(name,
                        is_header ? missing_libraries[i].header : missing_libraries[i].library))
            return arena_printf(arena,
                                "this is part of NVIDIA's %s, which Heddle does not provide; "
                                "it has cuBLAS, cuSPARSE, dense cuSOLVER, cuRAND, cuFFT, NCCL, "
                                "NVRTC, Thrust and CUB",
                                missing_libraries[i].name);
    }
    return NULL;
}

const char *advice_for_header(Arena *arena, const char *name)
{
    if (starts_with(name, "helper_"))
        return "this belongs to NVIDIA's samples, and Heddle has only their common helpers; get "
               "https://github.com/NVIDIA/cuda-samples and add '-I cuda-samples/Common'";
    if (starts_with(name, "cutil"))
        return "cutil belonged to the samples of CUDA 4; its successor is helper_cuda.h, in "
               "https://github.com/NVIDIA/cuda-samples";
    if (starts_with(name, "thrust/") || starts_with(name, "cub/") || starts_with(name, "cuda/"))
        return "this is part of Thrust, CUB or libcu++; 'heddle doctor' says which version was "
               "found and how to install one. CCCL 3 serves only -std=c++17 and later";
    if (starts_with(name, "GL/"))
        return "this is OpenGL's: 'apt install freeglut3-dev'. Heddle cannot share memory with it";
    if (starts_with(name, "cuda") && (strstr(name, "_interop") || strstr(name, "GL")))
        return "Heddle does not provide graphics interoperation; copy results to the host to draw "
               "them";
    if (starts_with(name, "omp.h"))
        return "Clang's OpenMP is missing; run Heddle's set-up ('make') and install again";
    return advise_library(arena, name, true);
}

static const char *after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    return found ? found + strlen(marker) : NULL;
}

const char *advice_for_linker(Arena *arena, const char *message)
{
    const char *library = after(message, "cannot find -l");
    if (!library)
        library = after(message, "unable to find library -l");
    if (library)
        return advise_library(arena, library, false);
    for (size_t i = 0; i < ARRAY_LEN(link_errors); i++) {
        if (strstr(message, link_errors[i].text) && strstr(message, link_errors[i].detail))
            return link_errors[i].advice;
    }
    return NULL;
}
