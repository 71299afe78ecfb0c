/* NCCL. Link with -lnccl. */
#ifndef NCCL_H_
#define NCCL_H_

#include <limits.h>
#include <stddef.h>

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"
#ifdef __cplusplus
#include "cuda_fp8.h"
#endif

/* Programs take 2.28 to mean that kernels can call NCCL too, which Heddle does not provide. */
#define NCCL_MAJOR 2
#define NCCL_MINOR 27
#define NCCL_PATCH 7
#define NCCL_SUFFIX ""
#define NCCL_VERSION(__x, __y, __z) \
    ((__x) * ((__x) <= 2 && (__y) <= 8 ? 1000 : 10000) + (__y) * 100 + (__z))
#define NCCL_VERSION_CODE 22707

typedef struct ncclComm *ncclComm_t;
typedef struct ncclWindow *ncclWindow_t;
#define NCCL_COMM_NULL NULL

#define NCCL_UNIQUE_ID_BYTES 128
typedef struct {
    char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

typedef enum {
    ncclSuccess,
    ncclUnhandledCudaError,
    ncclSystemError,
    ncclInternalError,
    ncclInvalidArgument,
    ncclInvalidUsage,
    ncclRemoteError,
    ncclInProgress,
    ncclNumResults
} ncclResult_t;

/* Values from ncclNumOps up are made by ncclRedOpCreatePreMulSum. */
typedef enum {
    ncclSum,
    ncclProd,
    ncclMax,
    ncclMin,
    ncclAvg,
    ncclNumOps,
    ncclMaxRedOp = INT_MAX
} ncclRedOp_t;

typedef enum {
    ncclInt8,
    ncclUint8,
    ncclInt32,
    ncclUint32,
    ncclInt64,
    ncclUint64,
    ncclFloat16,
    ncclFloat32,
    ncclFloat64,
    ncclBfloat16,
    ncclFloat8e4m3,
    ncclFloat8e5m2,
    ncclNumTypes,
    ncclChar = ncclInt8,
    ncclInt = ncclInt32,
    ncclHalf = ncclFloat16,
    ncclFloat = ncclFloat32,
    ncclDouble = ncclFloat64
} ncclDataType_t;

typedef enum { ncclScalarDevice, ncclScalarHostImmediate } ncclScalarResidence_t;

#define NCCL_SPLIT_NOCOLOR (-1)
#define NCCL_SHRINK_DEFAULT 0
#define NCCL_SHRINK_ABORT 1
#define NCCL_WIN_DEFAULT 0
#define NCCL_WIN_COLL_SYMMETRIC 1
#define NCCL_CTA_POLICY_DEFAULT 0
#define NCCL_CTA_POLICY_EFFICIENCY 1

/* Start one as NCCL_CONFIG_INITIALIZER. */
typedef struct ncclConfig_v22700 {
    size_t size;
    unsigned magic, version;
    int blocking, cgaClusterSize, minCTAs, maxCTAs;
    const char *netName;
    int splitShare, trafficClass;
    const char *commName;
    int collnetEnable, CTAPolicy, shrinkShare, nvlsCTAs;
} ncclConfig_t;

#define NCCL_CONFIG_UNDEF_INT INT_MIN
#define NCCL_CONFIG_UNDEF_PTR NULL
#define __HEDDLE_NCCL_MAGIC 0xcafebeef
#define NCCL_CONFIG_INITIALIZER                                                                 \
    {sizeof(ncclConfig_t), __HEDDLE_NCCL_MAGIC, NCCL_VERSION_CODE, INT_MIN, INT_MIN, INT_MIN,   \
     INT_MIN, NULL, INT_MIN, INT_MIN, NULL, INT_MIN, INT_MIN, INT_MIN, INT_MIN}

/* The routines, listed once for both this header and the library. A row is (name, the library's
 * name for it, its parameters). __W marks one that puts work in a stream, its last parameter. */
#define __HEDDLE_NCCL_ROUTINES(__X, __W)                                                        \
    __X(ncclGetVersion, get_version, int *)                                                     \
    __X(ncclGetUniqueId, get_unique_id, ncclUniqueId *)                                         \
    __X(ncclCommInitRank, init_rank, ncclComm_t *, int, ncclUniqueId, int)                      \
    __X(ncclCommInitRankConfig, init_rank_config, ncclComm_t *, int, ncclUniqueId, int,         \
        ncclConfig_t *)                                                                         \
    __X(ncclCommInitRankScalable, init_rank_scalable, ncclComm_t *, int, int, int,              \
        ncclUniqueId *, ncclConfig_t *)                                                         \
    __X(ncclCommInitAll, init_all, ncclComm_t *, int, const int *)                              \
    __X(ncclCommSplit, split, ncclComm_t, int, int, ncclComm_t *, ncclConfig_t *)               \
    __X(ncclCommShrink, shrink, ncclComm_t, int *, int, ncclComm_t *, ncclConfig_t *, int)      \
    __X(ncclCommFinalize, finalize, ncclComm_t)                                                 \
    __X(ncclCommDestroy, destroy, ncclComm_t)                                                   \
    __X(ncclCommAbort, abort, ncclComm_t)                                                       \
    __X(ncclCommGetAsyncError, get_async_error, ncclComm_t, ncclResult_t *)                     \
    __X(ncclCommCount, get_size, ncclComm_t, int *)                                             \
    __X(ncclCommCuDevice, get_device, ncclComm_t, int *)                                        \
    __X(ncclCommUserRank, get_rank, ncclComm_t, int *)                                          \
    __X(ncclMemAlloc, allocate, void **, size_t)                                                \
    __X(ncclMemFree, free, void *)                                                              \
    __X(ncclCommRegister, register, ncclComm_t, void *, size_t, void **)                        \
    __X(ncclCommDeregister, deregister, ncclComm_t, void *)                                     \
    __X(ncclCommWindowRegister, register_window, ncclComm_t, void *, size_t, ncclWindow_t *,    \
        int)                                                                                    \
    __X(ncclCommWindowDeregister, deregister, ncclComm_t, ncclWindow_t)                         \
    __X(ncclRedOpCreatePreMulSum, create_scaled_sum, ncclRedOp_t *, void *, ncclDataType_t,     \
        ncclScalarResidence_t, ncclComm_t)                                                      \
    __X(ncclRedOpDestroy, destroy_scaled_sum, ncclRedOp_t, ncclComm_t)                          \
    __W(ncclAllReduce, all_reduce, __HEDDLE_NCCL_DATA, ncclRedOp_t, __HEDDLE_NCCL_WHERE)        \
    __W(ncclReduce, reduce, __HEDDLE_NCCL_DATA, ncclRedOp_t, int, __HEDDLE_NCCL_WHERE)          \
    __W(ncclReduceScatter, reduce_scatter, __HEDDLE_NCCL_DATA, ncclRedOp_t, __HEDDLE_NCCL_WHERE) \
    __W(ncclBroadcast, broadcast, __HEDDLE_NCCL_DATA, int, __HEDDLE_NCCL_WHERE)                 \
    __W(ncclBcast, broadcast_in_place, void *, size_t, ncclDataType_t, int, __HEDDLE_NCCL_WHERE) \
    __W(ncclAllGather, all_gather, __HEDDLE_NCCL_DATA, __HEDDLE_NCCL_WHERE)                     \
    __W(ncclAlltoAll, all_to_all, __HEDDLE_NCCL_DATA, __HEDDLE_NCCL_WHERE)                      \
    __W(ncclGather, gather, __HEDDLE_NCCL_DATA, int, __HEDDLE_NCCL_WHERE)                       \
    __W(ncclScatter, scatter, __HEDDLE_NCCL_DATA, int, __HEDDLE_NCCL_WHERE)                     \
    __W(ncclSend, send, const void *, size_t, ncclDataType_t, int, __HEDDLE_NCCL_WHERE)         \
    __W(ncclRecv, receive, void *, size_t, ncclDataType_t, int, __HEDDLE_NCCL_WHERE)
/* The input, the output, the count and the type. */
#define __HEDDLE_NCCL_DATA const void *, void *, size_t, ncclDataType_t
#define __HEDDLE_NCCL_WHERE ncclComm_t, cudaStream_t

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *ncclGetErrorString(ncclResult_t);
const char *ncclGetLastError(ncclComm_t);
ncclResult_t ncclGroupStart(void);
ncclResult_t ncclGroupEnd(void);

#define __HEDDLE_NCCL_DECLARE(__name, __family, ...) ncclResult_t __name(__VA_ARGS__);
__HEDDLE_NCCL_ROUTINES(__HEDDLE_NCCL_DECLARE, __HEDDLE_NCCL_DECLARE)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
