/* The signatures that later versions of CUDA replaced, written over today's. Programs reach them
 * through cuGetProcAddress, or by NVIDIA's names for them. */
#pragma once

#include "driver/table.h"

/* A row is X(name, the suffix of NVIDIA's symbol, until, parameter types...), where `until` is the
 * CUDA version that replaced it. A name's versions are listed oldest first. */
// clang-format off
#define DRIVER_OLDER_API(X)                                                                       \
    X(cuGetProcAddress, , 12000, const char *, void **, int, cuuint64_t)                          \
    X(cuCtxCreate, _v2, 11040, CUcontext *, unsigned, CUdevice)                                   \
    X(cuCtxCreate, _v3, 12050, CUcontext *, CUexecAffinityParam *, int, unsigned, CUdevice)       \
    X(cuMemAdvise, , 12020, CUdeviceptr, size_t, CUmem_advise, CUdevice)                          \
    X(cuGraphInstantiate, _v2, INT32_MAX, CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t)  \
    X(cuGraphAddKernelNode, , 12000, CUgraphNode *, CUgraph, const CUgraphNode *, size_t,         \
      const CUDA_KERNEL_NODE_PARAMS_v1 *)                                                         \
    X(cuGraphKernelNodeGetParams, , 12000, CUgraphNode, CUDA_KERNEL_NODE_PARAMS_v1 *)             \
    X(cuGraphKernelNodeSetParams, , 12000, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS_v1 *)       \
    X(cuGraphExecKernelNodeSetParams, , 12000, CUgraphExec, CUgraphNode,                          \
      const CUDA_KERNEL_NODE_PARAMS_v1 *)                                                         \
    X(cuGraphExecUpdate, , 12000, CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *) \
    X(cuGraphGetEdges, , 12030, CUgraph, CUgraphNode *, CUgraphNode *, size_t *)                  \
    X(cuGraphAddDependencies, , 12030, CUgraph, const CUgraphNode *, const CUgraphNode *, size_t) \
    X(cuGraphRemoveDependencies, , 12030, CUgraph, const CUgraphNode *, const CUgraphNode *,      \
      size_t)                                                                                     \
    X(cuGraphNodeGetDependencies, , 12030, CUgraphNode, CUgraphNode *, size_t *)                  \
    X(cuGraphNodeGetDependentNodes, , 12030, CUgraphNode, CUgraphNode *, size_t *)                \
    X(cuGraphAddNode, , 12030, CUgraphNode *, CUgraph, const CUgraphNode *, size_t,               \
      CUgraphNodeParams *)

/* These have a per-thread form too. */
#define DRIVER_OLDER_STREAM_API(X)                                                                \
    X(cuMemPrefetchAsync, , 12020, CUdeviceptr, size_t, CUdevice, CUstream)                       \
    X(cuMemcpyBatchAsync, , 13000, CUdeviceptr *, CUdeviceptr *, size_t *, size_t,                \
      CUmemcpyAttributes *, size_t *, size_t, size_t *, CUstream)                                 \
    X(cuMemcpy3DBatchAsync, , 13000, size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *,                  \
      unsigned long long, CUstream)                                                               \
    X(cuStreamBeginCapture, , 10010, CUstream)                                                    \
    X(cuStreamGetCaptureInfo, , 11030, CUstream, CUstreamCaptureStatus *, cuuint64_t *)           \
    X(cuStreamGetCaptureInfo, _v2, 12030, CUstream, CUstreamCaptureStatus *, cuuint64_t *,        \
      CUgraph *, const CUgraphNode **, size_t *)                                                  \
    X(cuStreamUpdateCaptureDependencies, , 12030, CUstream, CUgraphNode *, size_t, unsigned)
// clang-format on

#define DECLARE_OLDER(name, suffix, until, ...)                                                \
    __attribute__((visibility("default"))) CUresult older_##name##suffix(__VA_ARGS__) __asm__( \
        "heddle_older_" #name #suffix);
#define DECLARE_OLDER_FORMS(name, suffix, ...) \
    DECLARE_OLDER(name, suffix, __VA_ARGS__) DECLARE_OLDER(name, suffix##_ptsz, __VA_ARGS__)
DRIVER_OLDER_API(DECLARE_OLDER)
DRIVER_OLDER_STREAM_API(DECLARE_OLDER_FORMS)
