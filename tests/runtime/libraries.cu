// Libraries and their kernels, in both APIs and in two contexts.
// flags: -lcuda
#include <cuda.h>

#include "report.h"

static const char ptx[] = R"(
.version 8.0
.target sm_80
.address_size 64
.visible .global .u32 plain = 5;
.visible .global .attribute(.managed) .u32 shared = 7;
.visible .entry add(.param .u32 amount)
{
    .reg .b32 %r;
    ld.param.u32 %r, [amount];
    red.global.add.u32 [plain], %r;
    red.global.add.u32 [shared], %r;
    ret;
}
.visible .entry idle() { ret; }
)";

__device__ int counter;
__managed__ int everywhere = 1;
__global__ void count(int amount) { counter += amount, everywhere += amount; }

static void launch(cudaKernel_t kernel, int amount)
{
    void *arguments[] = {&amount};
    MUST(cudaLaunchKernel((const void *)kernel, 1, 1, arguments, 0, 0));
    MUST(cudaDeviceSynchronize());
}

static void print_variables(const char *label, cudaLibrary_t library)
{
    int *plain, *shared, counted = 0;
    MUST(cudaLibraryGetGlobal((void **)&plain, nullptr, library, "plain"));
    MUST(cudaLibraryGetManaged((void **)&shared, nullptr, library, "shared"));
    MUST(cudaMemcpyFromSymbol(&counted, counter, sizeof counted));
    printf("%s: %d %d, %d %d\n", label, to_host(plain, 1)[0], *shared, counted, everywhere);
}

static int shared_limit(cudaKernel_t kernel)
{
    cudaFuncAttributes attributes;
    MUST(cudaFuncGetAttributes(&attributes, (const void *)kernel));
    return attributes.maxDynamicSharedSizeBytes;
}

int main()
{
    cudaLibrary_t library, found;
    cudaKernel_t add, own, all[2];
    unsigned kernels = 0;
    const char *name = "";
    size_t offset = 1, size = 0;
    void *address;
    int value = 0;
    MUST(cudaFree(nullptr));
    MUST(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    MUST(cudaLibraryGetKernel(&add, library, "add"));
    MUST(cudaLibraryGetKernelCount(&kernels, library));
    MUST(cudaLibraryEnumerateKernels(all, 2, library));
    VALUE(kernels);
    VALUE((all[0] == add) + (all[1] == add));
    SHOW(cudaLibraryGetKernel(&own, library, "absent"));
    SHOW(cudaLibraryGetManaged(&address, &size, library, "plain"));
    SHOW(cudaLibraryLoadFromFile(&found, "absent.ptx", nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cudaGetKernel(&own, (const void *)ptx));
    VALUE(cuKernelGetName(&name, add));
    VALUE(cuKernelGetParamInfo(add, 0, &offset, &size));
    VALUE(cuKernelGetLibrary(&found, add) == CUDA_SUCCESS && found == library);
    printf("%s has %zu bytes at %zu\n", name, size, offset);

    count<<<1, 1>>>(10);
    MUST(cudaGetKernel(&own, count));
    launch(own, 20);
    launch(add, 100);
    print_variables("first context", library);
    MUST(cudaKernelSetAttributeForDevice(add, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000, 0));
    VALUE(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, add, 0));
    VALUE(value);

    // Ordinary variables belong to a context, but managed ones and a kernel's attributes do not.
    CUcontext second;
    VALUE(cuCtxCreate(&second, nullptr, 0, 0));
    count<<<1, 1>>>(300);
    launch(add, 1000);
    print_variables("second context", library);
    VALUE(shared_limit(add));
    VALUE(cuCtxDestroy(second));
    print_variables("first again", library);
    SHOW(cudaLibraryUnload(library));
}
