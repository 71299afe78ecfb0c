// Moves one matrix whose rows lie as its arguments say, and prints the error.
#include <mma.h>

#include "expect.h"

using namespace nvcuda::wmma;

template <class Fragment, class T>
__global__ void load(char *global, bool is_shared, int offset, int stride)
{
    __shared__ __align__(128) char shared[4096];
    Fragment fragment;
    if (is_shared)
        load_matrix_sync(fragment, (const T *)(shared + offset), stride);
    else
        load_matrix_sync(fragment, (const T *)(global + offset), stride);
    ((T *)global)[2048 + threadIdx.x] = fragment.x[0];
}

template <layout_t layout> __global__ void store(char *global, bool, int offset, int stride)
{
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 1.0f);
    store_matrix_sync((float *)(global + offset), sums, stride, layout);
}

// Only the lane `stride` has its row moved by `offset`.
__global__ void load_rows(char *global, bool, int offset, int stride)
{
    __shared__ __align__(128) char shared[1024];
    unsigned row = __cvta_generic_to_shared(shared) + 16 * threadIdx.x, low, high;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(low), "=r"(high)
                 : "r"(row + (threadIdx.x == stride ? offset : 0)));
    global[threadIdx.x] = low + high;
}

int main(int, char **words)
{
    const struct {
        const char *name;
        void (*kernel)(char *, bool, int, int);
    } kernels[] = {
        {"halves", load<fragment<matrix_a, 16, 16, 16, half, row_major>, half>},
        {"half_columns", load<fragment<matrix_a, 16, 16, 16, half, col_major>, half>},
        {"sums", store<mem_row_major>},
        {"sum_columns", store<mem_col_major>},
        {"ldmatrix", load_rows},
    };
    char *global;
    SUCCEEDS(cudaMalloc(&global, 1 << 16));
    for (auto [name, kernel] : kernels)
        if (strcmp(name, words[1]) == 0)
            kernel<<<1, 32>>>(global, strcmp(words[2], "shared") == 0, atoi(words[3]),
                              atoi(words[4]));
    printf("%d\n", cudaDeviceSynchronize());
}
