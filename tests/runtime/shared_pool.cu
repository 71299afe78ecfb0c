// A child process uses memory from its parent's pool. The expected output follows from the API reference.
// once
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"

constexpr cudaMemAllocationHandleType BY_DESCRIPTOR = cudaMemHandleTypePosixFileDescriptor;

__global__ void add(int *word, int amount) { *word += amount; }

// The pool comes as descriptor 3, and the pointer on stdin.
static int child()
{
    cudaMemPool_t pool;
    cudaMemPoolPtrExportData data;
    int *word, *other;
    if (read(0, &data, sizeof data) != sizeof data)
        return 1;
    MUST(cudaMemPoolImportFromShareableHandle(&pool, (void *)3, BY_DESCRIPTOR, 0));
    MUST(cudaMemPoolImportPointer((void **)&word, pool, &data));
    VALUE(cudaMallocAsync(&other, 4, pool, 0) != cudaSuccess);
    add<<<1, 1>>>(word, 20);
    MUST(cudaFreeAsync(word, 0));
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemPoolDestroy(pool));
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return child();
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, BY_DESCRIPTOR, {cudaMemLocationTypeDevice, 0}};
    cudaMemPool_t pool;
    cudaMemPoolPtrExportData data;
    int *word, *unshared, types = 0, descriptor = -1, channel[2], status = 0;
    MUST(cudaDeviceGetAttribute(&types, cudaDevAttrMemoryPoolSupportedHandleTypes, 0));
    VALUE(types & BY_DESCRIPTOR);
    MUST(cudaMemPoolCreate(&pool, &properties));
    MUST(cudaMemPoolExportToShareableHandle(&descriptor, pool, BY_DESCRIPTOR, 0));
    MUST(cudaMallocAsync(&unshared, sizeof *word, 0));
    MUST(cudaMallocAsync(&word, sizeof *word, pool, 0));
    MUST(cudaMemsetAsync(word, 0, sizeof *word));
    add<<<1, 1>>>(word, 1);
    MUST(cudaDeviceSynchronize());
    VALUE(cudaMemPoolExportPointer(&data, unshared) != cudaSuccess);
    MUST(cudaMemPoolExportPointer(&data, word));

    fflush(stdout);
    if (pipe(channel) || write(channel[1], &data, sizeof data) != sizeof data)
        return 1;
    if (fork() == 0) {
        dup2(channel[0], 0);
        dup2(dup(descriptor), 3);
        execl("/proc/self/exe", argv[0], "child", (char *)nullptr);
        _exit(127);
    }
    wait(&status);
    VALUE(status);
    print_ints("after both", word, 1);
}
