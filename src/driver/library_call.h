/* How Heddle's libraries (cuBLAS and the like) do their work on the CPU device, in stream order.
 * Exported for them alone: this is no part of the public API. */
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct HeddleAccess {
    CUdeviceptr address;
    size_t bytes;
    bool reads, writes;
    bool has_gaps; /* only some of the bytes are touched: a triangle, a stride, padded rows */
} HeddleAccess;

typedef struct HeddleLibraryCall {
    const char *name; /* static: "cublasSgemm" */
    /* Host address = device address + to_host, where heddle_is_device_address says so. An error
     * becomes the context's sticky error; `run` explains any but a want of memory. A captured call
     * may be run many times. */
    CUresult (*run)(void *args, ptrdiff_t to_host);
    const void *args; /* copied */
    size_t args_size;
    void (*release)(void *args); /* once, when the copy dies, on failure too; may be NULL */
    /* Each must be memory that a kernel could reach, or the call faults instead of running. */
    const HeddleAccess *accesses;
    size_t access_count;
    /* Of a matrix product, so that its time on a GPU can be predicted; else zeros. */
    double multiply_adds;
    unsigned factor_bytes;
} HeddleLibraryCall;

#pragma GCC visibility push(default)
bool heddle_device_is_cpu(void);
/* The cores that this process may use, divided among its host's MPI ranks. Needs no cuInit. */
unsigned heddle_core_share(void);
CUresult heddle_library_call(const HeddleLibraryCall *call, CUstream stream);
/* For a call that needs other ranks, whose calls the host may not have made yet. Its `run` returns
 * CUDA_ERROR_NOT_READY to be run again, and CUDA_LAUNCH_BLOCKING does not wait for it. */
CUresult heddle_library_collective(const HeddleLibraryCall *call, CUstream stream);
/* False for registered memory, which devices know by the host's own addresses. */
bool heddle_is_device_address(CUdeviceptr address);
bool heddle_device_range_is_mapped(CUdeviceptr address, size_t bytes);
/* Where the program made this thread's call, as text that can be sent to another process and that
 * lasts. NULL unless the checker is on. */
const char *heddle_library_place(void);
/* Tells the checker of two calls that should have matched: what each did, and its place or "". */
void heddle_library_mismatch(const char *deed, const char *place, const char *other_deed,
                             const char *other_place);
/* On a GPU, around a call of NVIDIA's library that puts work in `stream`. */
void heddle_library_enter(const char *name, CUstream stream);
void heddle_library_leave(void);
#pragma GCC visibility pop
