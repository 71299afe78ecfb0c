/* What enters a stream of the CPU device, in the terms of a graph's nodes. */
#pragma once

#include <cuda.h>

#include "driver/library_call.h"

typedef enum WorkKind {
    WORK_KERNEL,
    WORK_COPY,
    WORK_FILL,
    WORK_HOST,
    WORK_RECORD,
    WORK_WAIT,
    WORK_ALLOCATE,
    WORK_FREE,
    WORK_LIBRARY,
    WORK_WRITE_VALUE,
    WORK_WAIT_VALUE,
} WorkKind;

/* Whatever it points to is copied, or finished with, by the time that it is queued; all
 * but the memory that a copy moves. */
typedef struct Work {
    WorkKind kind;
    bool will_wait;    /* the caller is about to wait for the stream */
    bool awaits_peers; /* see heddle_library_collective */
    union {
        struct {
            CUDA_KERNEL_NODE_PARAMS params;
            bool cooperative;
            bool may_start_early; /* a dependent launch; only a captured graph shows it */
            unsigned cluster[3];  /* in blocks; zeros if the launch names none */
        } kernel;
        struct {
            CUDA_MEMCPY3D params;
            bool staged; /* the source is read now, because the program may reuse it at once */
        } copy;
        CUDA_MEMSET_NODE_PARAMS fill;
        struct {
            CUDA_HOST_NODE_PARAMS params;
            bool even_after_fault;
        } host;
        struct {
            CUevent event;
            unsigned flags;
        } event;
        struct {
            CUdeviceptr *address; /* the result */
            size_t bytes;
            CUmemoryPool pool;
        } allocate;
        CUdeviceptr free;
        const HeddleLibraryCall *library;
        struct {
            CUdeviceptr address;
            uint64_t value;
            unsigned bytes, flags;
        } value;
    };
} Work;
