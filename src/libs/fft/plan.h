/* The table of plans. A handle is a small integer; on a GPU it is NVIDIA's, and all that the table
 * keeps of it is the stream. */
#pragma once

#include "libs/common/device.h"
#include "libs/fft/shape.h"

extern NvidiaLibrary nvidia_cufft;

/* On a GPU, returns the result of NVIDIA's version of the function. */
#define RETURN_IF_FORWARDED(...) \
    if (on_gpu())                \
    return FORWARD(nvidia_cufft, CUFFT_SETUP_FAILED, __VA_ARGS__)

typedef struct Plan {
    cufftHandle handle;
    cudaStream_t stream;
    bool is_made;
    Shape shape;
    struct Plan *next;
} Plan;

/* NULL if there is none. */
Plan *plan_find(cufftHandle handle);
