// For peak-memory, which links it with --wrap: prints the bytes that a program has allocated.
#include <cuda_runtime_api.h>
#include <stdio.h>

static size_t total;

void *__real_aligned_alloc(size_t alignment, size_t bytes);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    total += bytes;
    return __real_aligned_alloc(alignment, bytes);
}

cudaError_t __real_cudaMalloc(void **pointer, size_t bytes);
cudaError_t __wrap_cudaMalloc(void **pointer, size_t bytes) {
    total += bytes;
    return __real_cudaMalloc(pointer, bytes);
}

typedef struct cudaChannelFormatDesc Format;
cudaError_t __real_cudaMallocArray(cudaArray_t *, const Format *, size_t, size_t, unsigned);
cudaError_t __wrap_cudaMallocArray(cudaArray_t *array, const Format *format, size_t width,
                                   size_t height, unsigned flags) {
    total += width * height * (format->x + format->y + format->z + format->w) / 8;
    return __real_cudaMallocArray(array, format, width, height, flags);
}

__attribute__((destructor)) static void report(void) { printf("%zu\n", total); }
