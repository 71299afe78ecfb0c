// Graphs need the most memory that they use at once, whatever the sum of their allocations.
// once
#include "report.h"

enum : size_t { MIB = 1 << 20 };

__global__ void mark(char *scratch, size_t size) { scratch[0] = scratch[size - 1] = 1; }
__global__ void count_marks(const char *scratch, size_t size, int *count) { *count += scratch[0] + scratch[size - 1]; }

// A chain of steps, each larger than the last, in which two buffers at a time are alive.
static cudaGraphExec_t chain(cudaStream_t stream, int steps, size_t growth, int *count)
{
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    char *previous = nullptr;
    size_t size = 256 * MIB;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int step = 0; step <= steps; step++, size += growth) {
        char *scratch = nullptr;
        if (step < steps) {
            MUST(cudaMallocAsync(&scratch, size, stream));
            mark<<<1, 1, 0, stream>>>(scratch, size);
        }
        if (previous) {
            count_marks<<<1, 1, 0, stream>>>(previous, size - growth, count);
            MUST(cudaFreeAsync(previous, stream));
        }
        previous = scratch;
    }
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiate(&exec, graph));
    return exec;
}

static void report(const char *label, int *count, size_t most)
{
    unsigned long long high = 0, zero = 0;
    print_ints(label, count, 1);
    MUST(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &high));
    VALUE(high >= 512 * MIB && high <= most);
    MUST(cudaDeviceGraphMemTrim(0));
    MUST(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &zero));
}

int main()
{
    cudaStream_t stream;
    int *count = device_zeros<int>(3);
    MUST(cudaStreamCreate(&stream));
    MUST(cudaGraphLaunch(chain(stream, 100, 0, count), stream));
    report("one size", count, 600 * MIB);

    cudaGraphExec_t growing = chain(stream, 16, 2 * MIB, count + 1);
    MUST(cudaGraphLaunch(growing, stream));
    MUST(cudaGraphLaunch(growing, stream));
    report("growing sizes", count + 1, 1200 * MIB);

    for (int i = 0; i < 10; i++)
        MUST(cudaGraphLaunch(chain(stream, 2, 0, count + 2), stream));
    report("ten graphs", count + 2, 600 * MIB);
}
