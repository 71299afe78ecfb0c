/* How a kernel fails. */
#pragma once

#include "driver/table.h"
#include "format/cubin/cubin.h"

typedef struct Grid Grid;
struct BlockContext;

/* id, the context's error, what happened */
#define FAULT_KINDS(X)                                                                          \
    X(ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS, "illegal address")                                   \
    X(SHARED_OVERRUN, CUDA_ERROR_ILLEGAL_ADDRESS, "illegal address")                            \
    X(MISALIGNED, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address")                          \
    X(MISALIGNED_ROW, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address")                      \
    X(TRAP, CUDA_ERROR_LAUNCH_FAILED, "trap")                                                   \
    X(ASSERT, CUDA_ERROR_ASSERT, "failed assertion")                                            \
    X(STACK_OVERFLOW, CUDA_ERROR_ILLEGAL_ADDRESS, "stack overflow")                             \
    X(BAD_CALL, CUDA_ERROR_INVALID_PC, "call through a pointer that is no device function")     \
    X(BAD_IMAGE, CUDA_ERROR_ILLEGAL_ADDRESS, "invalid texture or surface access")               \
    X(BAD_DESCRIPTOR, CUDA_ERROR_ILLEGAL_ADDRESS,                                               \
      "matrix descriptor that leads outside shared memory")                                     \
    X(BAD_TENSOR_MAP, CUDA_ERROR_ILLEGAL_INSTRUCTION,                                           \
      "tensor map that does not suit its instruction")                                          \
    X(MISALIGNED_BOX, CUDA_ERROR_ILLEGAL_INSTRUCTION,                                           \
      "tensor box that does not start on a multiple of 16 bytes")                               \
    X(NEGATIVE_STORE, CUDA_ERROR_ILLEGAL_INSTRUCTION, "tensor store at a negative coordinate")  \
    X(MISPLACED_MAP, CUDA_ERROR_ILLEGAL_ADDRESS, "tensor map in local or shared memory")        \
    X(NEEDS_CLUSTER, CUDA_ERROR_ILLEGAL_INSTRUCTION, "write between blocks, without a cluster") \
    X(ABSENT_BLOCK, CUDA_ERROR_LAUNCH_FAILED, "access to a block that is not in the cluster")   \
    X(EXTRA_ARRIVAL, CUDA_ERROR_LAUNCH_FAILED, "more arrivals than an mbarrier's count")        \
    X(BAD_FREE, CUDA_ERROR_LAUNCH_FAILED, "free of a pointer that malloc did not give")         \
    X(DEADLOCK, CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock")                                          \
    X(NO_MEMORY, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "no memory for a block")                   \
    X(UNSUPPORTED, CUDA_ERROR_NOT_SUPPORTED, "unsupported instruction")

#define AS_FAULT_ID(id, error, text) FAULT_##id,
typedef enum FaultKind { FAULT_KINDS(AS_FAULT_ID) } FaultKind;
#undef AS_FAULT_ID

typedef struct Fault {
    FaultKind kind;
    CubinDim block;
    bool has_thread, has_address;
    uint32_t thread; /* the first to fail: x + block.x * (y + block.y * z) */
    uint32_t lanes;  /* all those of its warp that failed */
    uint32_t site;
    uint64_t address;   /* a device address, or the offset of an overrun in shared memory */
    uint32_t alignment; /* that a misaligned row lacks */
    struct {
        const char *expression, *file, *function;
        uint32_t line;
    } assertion;
} Fault;

/* For a service: ends the launch, blaming `lanes` of the calling warp at the current site.
 * `addresses` has a device address for each lane, or is NULL. */
_Noreturn void fault_raise(CubinContext *context, FaultKind kind, uint32_t lanes,
                           const uint64_t *addresses);

/* Fills in the fault of a block context whose code raised a signal. */
void fault_from_signal(struct BlockContext *block);

/* Makes it the context's error and, if it is the first, says what happened. Then ends the
 * context's other running blocks. */
void fault_report(Grid *grid, const Fault *fault);

CubinService service_fault, service_assert;
