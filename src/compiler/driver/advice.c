/* For the errors that learners meet: the rule, and the mend. */
#include <string.h>

#include "compiler/driver/messages.h"
#include "compiler/fixups/characters.h"

#define HOST_CALLS_DEVICE                                                                      \
    "host code cannot call a __device__ function; call it from a kernel, or mark it __host__ " \
    "__device__ so that it is compiled for both"
#define DEVICE_CALLS_HOST                                                                 \
    "device code cannot call a host function; mark the function __device__, or __host__ " \
    "__device__ if both sides use it. The C++ library's containers and streams are host-only"
#define NO_STREAMS \
    "C++ streams such as std::cout exist only on the host; print from device code with printf"
#define THREE_CHEVRONS \
    "a launch has three angle brackets on each side: kernel<<<blocks, threads>>>(arguments)"
#define NEEDS_RDC \
    "a kernel may launch a kernel only in relocatable device code; compile with -rdc=true"
#define NEEDS_DIRECTION                                                                  \
    "cudaMemcpy(to, from, bytes, direction) needs a direction: cudaMemcpyHostToDevice, " \
    "cudaMemcpyDeviceToHost or cudaMemcpyDeviceToDevice"
#define GLOBAL_ALONE                                                                          \
    "__global__ cannot be combined with __device__ or __host__; keep __global__ alone for a " \
    "kernel, or drop it for a function that is called"

/* A row applies if the error has `text`, the error or a note has `detail`, and the line has `code`.
 */
static const struct {
    const char *text, *detail, *code, *advice;
} rules[] = {
    {"must have void return type", "", "",
     "a kernel cannot return a value; make it void and write the result through a pointer to "
     "device memory"},
    {"must be a free function or static member", "", "",
     "a kernel cannot be a member function; define it outside the class and pass the object as an "
     "argument"},
    {"attributes are not compatible", "", "__global__", GLOBAL_ALONE},
    {"not configured", "", "",
     "a kernel is launched, not called; write kernel<<<blocks, threads>>>(arguments)"},
    {"kernel call to non-global function", "", "",
     "only a kernel can be launched with <<< >>>; mark the function __global__, or call it without "
     "the brackets"},
    {"__host__", "", "cout", NO_STREAMS},
    {"__host__", "", "cerr", NO_STREAMS},
    {"invalid operands", "call to __host__ function from", "cout", NO_STREAMS},
    {"", "call to __device__ function from __host__", "", HOST_CALLS_DEVICE},
    {"reference to __device__ function", "", "", HOST_CALLS_DEVICE},
    {"", "call to __host__ function from", "", DEVICE_CALLS_HOST},
    {"reference to __host__ function", "", "", DEVICE_CALLS_HOST},
    {"reference to __host__ variable", "", "",
     "device code cannot use a host variable; pass it as an argument, or declare it __device__, "
     "__constant__ or __managed__"},
    {"reference to __device__ variable", "", "",
     "built-in variables such as threadIdx exist only in device code; mark the function __global__ "
     "or __device__"},
    {"device-side kernel call", "", "", NEEDS_RDC},
    {"requires -fgpu-rdc", "", "", NEEDS_RDC},
    {"", "call to __global__ function from", "", NEEDS_RDC},
    {"reference to __global__ function", "", "", NEEDS_RDC},
    {"too few arguments", "", "cudaMemcpy", NEEDS_DIRECTION},
    {"", "arguments, but 3 were provided", "cudaMemcpy", NEEDS_DIRECTION},
    {"initialization is not supported for __shared__", "", "",
     "shared memory cannot have an initial value; let one thread assign it, then call "
     "__syncthreads()"},
    {"variable length array", "", "__shared__",
     "a __shared__ array needs a constant size; or write 'extern __shared__ T name[];' and give "
     "its bytes as the launch's third argument"},
    {"non-scalar arg to printf", "", "",
     "printf takes only numbers and pointers; print a struct's members, and convert a half with "
     "__half2float"},
    {"dynamic initialization is not supported", "", "",
     "no constructor or function runs for a device variable; give it constants and an empty "
     "constructor, or set it from the host with cudaMemcpyToSymbol"},
    {"is not valid UTF-8", "", "",
     "outside comments and strings, only ASCII is safe; save the file as UTF-8 to see the "
     "character"},
    {"undefined reference to `main'", "", "",
     "no file defines main(); to compile without linking, add -c"},
    {"undefined symbol: main", "", "",
     "no file defines main(); to compile without linking, add -c"},
    {"attempted static link of dynamic object", "libcudart", "",
     "the runtime loads code as a program runs, so it cannot be linked with -static; "
     "-static-libstdc++ and -static-libgcc work"},
    {"__cudaRegisterLinkedBinary_", "", "",
     "relocatable device code needs a device link; link with 'heddle cc', or add the object that "
     "-dlink makes"},
    {"unknown type name '__global__'", "", "", "CUDA source must be named .cu, or follow '-x cu'"},
    {"unknown type name '_global_'", "", "",
     "qualifiers have two underscores on each side: __global__"},
    {"unknown type name '_device_'", "", "",
     "qualifiers have two underscores on each side: __device__"},
};

/* Known by the start of a header's name, and of the NAME in -lNAME. */
static const struct {
    const char *header, *library, *name;
} missing_libraries[] = {
    {"cudnn", "cudnn", "cuDNN"},
    {"cusparse", "cusparse", "cuSPARSE"},
    {"cusolver", "cusolver", "cuSOLVER"},
    {"cublasLt", "cublasLt", "cuBLASLt"},
    {"cublasXt", "cublasXt", "cuBLASXt"},
    {"cufftw", "cufftw", "cuFFTW"},
    {"nccl", "nccl", "NCCL"},
    {"npp", "npp", "NPP"},
    {"nvjpeg", "nvjpeg", "nvJPEG"},
    {"nvml", "nvidia-ml", "NVML"},
    {"cutensor", "cutensor", "cuTENSOR"},
    {"NvInfer", "nvinfer", "TensorRT"},
    {"nvvm", "nvvm", "libNVVM"},
    {"nvJitLink", "nvJitLink", "nvJitLink"},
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
                                "it has cuBLAS, cuRAND, cuFFT, NVRTC, Thrust and CUB",
                                missing_libraries[i].name);
    }
    return NULL;
}

static const char *advise_header(Arena *arena, const char *name)
{
    if (starts_with(name, "helper_"))
        return "helper_cuda.h and its siblings belong to NVIDIA's samples, not to any toolkit; get "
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

/* In many fonts, and to text recognition, a capital I is a small l or a 1. */
static const char *advise_misread_name(Arena *arena, const char *name)
{
    static const char *const stems[] = {"thread", "block"};
    for (size_t i = 0; i < ARRAY_LEN(stems); i++) {
        const char *rest = starts_with(name, stems[i]) ? name + strlen(stems[i]) : "";
        if (*rest && strchr("l1i", *rest) && starts_with(rest + 1, "dx'"))
            return arena_printf(arena,
                                "the name is %sIdx, with a capital I as in 'Index', not '%c'",
                                stems[i], *rest);
    }
    return NULL;
}

/* NAME<<...>>( with too few brackets on one side or both. */
static bool has_short_launch(const char *line)
{
    const char *open = strstr(line, "<<"), *close = open ? strrchr(open, '>') : NULL;
    while (close && close > open && (close[-1] != '>' || close[1 + strspn(close + 1, " ")] != '('))
        close = memrchr(open, '>', close - open);
    return close && close > open && memchr(open, ',', close - open) &&
           (open[2] != '<' || close[-2] != '>');
}

static const char *advise_from_rules(const Message *message)
{
    for (size_t i = 0; i < ARRAY_LEN(rules); i++) {
        if (strstr(message->text, rules[i].text) && strstr(message->source_line, rules[i].code) &&
            (strstr(message->text, rules[i].detail) || message_note(message, rules[i].detail)))
            return rules[i].advice;
    }
    return NULL;
}

static const char *after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    return found ? found + strlen(marker) : NULL;
}

const char *message_advice(Arena *arena, const Message *message)
{
    const char *text = message->text, *advice, *name;
    if ((name = after(text, "cannot find -l")) || (name = after(text, "unable to find library -l")))
        return advise_library(arena, name, false);
    if (*text == '\'' && strstr(text, "' file not found"))
        return advise_header(arena, text + 1);
    if ((advice = characters_explain_lookalike(arena, message->source_line)))
        return advice;
    if ((name = after(text, "undeclared identifier '")) &&
        (advice = advise_misread_name(arena, name)))
        return advice;
    if (has_short_launch(message->source_line))
        return THREE_CHEVRONS;
    return advise_from_rules(message);
}
