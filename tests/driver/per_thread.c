/* Stream 0 in the driver API. A call that used the legacy stream here would never return. */
#include <assert.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <string.h>

#define MUST(call) assert((int)(call) == 0)

/* Each of these must link. */
void *const per_thread_forms[] = {
#define __HEDDLE_SINCE(...)
#define __HEDDLE_PER_THREAD(name, ...) (void *)name,
#include <heddle/driver_api/versions.h>
};

static unsigned long long id_through(void *function)
{
    unsigned long long id = 0;
    MUST(((PFN_cuStreamGetId_v12000_ptsz)function)(NULL, &id));
    return id;
}

static void check_lookups(void)
{
    unsigned long long own = 0, legacy = 0;
    void *function = NULL;
    MUST(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
    MUST(cuStreamGetId(CU_STREAM_LEGACY, &legacy));
    assert(own != legacy && id_through((void *)cuStreamGetId) == own);
    MUST(cuGetProcAddress("cuStreamGetId", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, NULL));
    assert(id_through(function) == own);
    MUST(cudaGetDriverEntryPoint("cuStreamGetId", &function, cudaEnableDefault, NULL));
    assert(id_through(function) == own);
    MUST(cudaGetDriverEntryPoint("cuStreamGetId", &function, cudaEnableLegacyStream, NULL));
    assert(id_through(function) == legacy);
}

static void check_copies(CUdeviceptr memory, const CUarray arrays[2])
{
    unsigned words[4] = {1, 2, 3, 4};
    MUST(cuMemcpyHtoD(memory, words, sizeof words));
    MUST(cuMemsetD32(memory + 4, 7, 1));
    MUST(cuMemcpyDtoA(arrays[0], 0, memory, sizeof words));
    MUST(cuMemcpyAtoA(arrays[1], 4, arrays[0], 0, 8));
    MUST(cuMemcpyAtoD(memory + 8, arrays[1], 4, 8));
    MUST(cuMemcpyDtoH(words, memory, sizeof words));
    assert(memcmp(words, (unsigned[]){1, 7, 1, 7}, sizeof words) == 0);
}

int main(void)
{
    CUdeviceptr memory = 0;
    CUarray arrays[2];
    MUST(cudaFree(NULL));
    MUST(cuMemAlloc(&memory, 16));
    for (int i = 0; i < 2; i++)
        MUST(cuArrayCreate(&arrays[i],
                           &(CUDA_ARRAY_DESCRIPTOR){4, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1}));
    check_lookups();

    /* A blocking stream waits for a flag, and the legacy stream would wait for that stream. */
    CUstream held = NULL;
    void *flag = NULL;
    MUST(cuMemAllocHost(&flag, sizeof(unsigned)));
    *(volatile unsigned *)flag = 0;
    MUST(cuStreamCreate(&held, CU_STREAM_DEFAULT));
    MUST(cuStreamWaitValue32(held, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ));
    check_copies(memory, arrays);
    *(volatile unsigned *)flag = 1;
    MUST(cuCtxSynchronize());
    return 0;
}
