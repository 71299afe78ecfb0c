/* The types of the pointers that cuGetProcAddress and cudaGetDriverEntryPoint give. */
#ifndef HEDDLE_CUDA_TYPEDEFS_H
#define HEDDLE_CUDA_TYPEDEFS_H

#include "cuda.h"

/* PFN_name points to the function as <cuda.h> declares it: its lists are read a second time. */
#pragma push_macro("__HEDDLE_CU")
#pragma push_macro("__HEDDLE_CU_STREAM")
#undef __HEDDLE_CU
#undef __HEDDLE_CU_STREAM
#define __HEDDLE_CU_STREAM __HEDDLE_CU
#define __HEDDLE_CU(__name, ...) typedef CUresult (*PFN_##__name)(__VA_ARGS__)
#undef HEDDLE_DRIVER_API_FUNCTIONS_H
#undef HEDDLE_DRIVER_API_GRAPH_FUNCTIONS_H
#undef HEDDLE_DRIVER_API_INTEROP_FUNCTIONS_H
#undef HEDDLE_DRIVER_API_MANAGEMENT_FUNCTIONS_H
#include "heddle/driver_api/functions.h"
#include "heddle/driver_api/graph_functions.h"
#include "heddle/driver_api/interop_functions.h"
#include "heddle/driver_api/management_functions.h"
#pragma pop_macro("__HEDDLE_CU_STREAM")
#pragma pop_macro("__HEDDLE_CU")

typedef __typeof__(cuGetErrorName) *PFN_cuGetErrorName;
typedef __typeof__(cuGetErrorString) *PFN_cuGetErrorString;
typedef __typeof__(cuGetProcAddress) *PFN_cuGetProcAddress;

/* PFN_name_vVERSION names the CUDA version that brought the signature. */
#define __HEDDLE_SINCE(__name, __version) typedef PFN_##__name PFN_##__name##_v##__version;
#define __HEDDLE_PER_THREAD(__name, __version, __suffix) __HEDDLE_SINCE(__name, __version##__suffix)
#include "heddle/driver_api/versions.h"
#undef __HEDDLE_SINCE
#undef __HEDDLE_PER_THREAD

/* The versions that have other signatures. */
typedef CUresult (*PFN_cuCtxCreate_v3020)(CUcontext *, unsigned, CUdevice);
typedef CUresult (*PFN_cuCtxCreate_v11040)(CUcontext *, CUexecAffinityParam *, int, unsigned,
    CUdevice);
typedef CUresult (*PFN_cuCtxGetDevice_v13000)(CUdevice *, CUcontext);
typedef CUresult (*PFN_cuCtxSynchronize_v13000)(CUcontext);
typedef CUresult (*PFN_cuMemAdvise_v8000)(CUdeviceptr, size_t, CUmem_advise, CUdevice);
typedef CUresult (*PFN_cuMemPrefetchAsync_v8000)(CUdeviceptr, size_t, CUdevice, CUstream);
typedef CUresult (*PFN_cuMemPrefetchAsync_v8000_ptsz)(CUdeviceptr, size_t, CUdevice, CUstream);
typedef CUresult (*PFN_cuMemcpyBatchAsync_v12080)(CUdeviceptr *, CUdeviceptr *, size_t *, size_t,
    CUmemcpyAttributes *, size_t *, size_t, size_t *, CUstream);
typedef CUresult (*PFN_cuMemcpyBatchAsync_v12080_ptsz)(CUdeviceptr *, CUdeviceptr *, size_t *,
    size_t, CUmemcpyAttributes *, size_t *, size_t, size_t *, CUstream);
typedef CUresult (*PFN_cuMemcpy3DBatchAsync_v12080)(size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *,
    unsigned long long, CUstream);
typedef CUresult (*PFN_cuMemcpy3DBatchAsync_v12080_ptsz)(size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *,
    unsigned long long, CUstream);
typedef CUresult (*PFN_cuStreamGetCtx_v12050)(CUstream, CUcontext *, CUgreenCtx *);
typedef CUresult (*PFN_cuStreamGetCtx_v12050_ptsz)(CUstream, CUcontext *, CUgreenCtx *);
typedef CUresult (*PFN_cuStreamBeginCapture_v10000)(CUstream);
typedef CUresult (*PFN_cuStreamBeginCapture_v10000_ptsz)(CUstream);
typedef CUresult (*PFN_cuStreamGetCaptureInfo_v10010)(CUstream, CUstreamCaptureStatus *,
    cuuint64_t *);
typedef CUresult (*PFN_cuStreamGetCaptureInfo_v11030)(CUstream, CUstreamCaptureStatus *,
    cuuint64_t *, CUgraph *, const CUgraphNode **, size_t *);
typedef CUresult (*PFN_cuStreamGetCaptureInfo_v10010_ptsz)(CUstream, CUstreamCaptureStatus *,
    cuuint64_t *);
typedef CUresult (*PFN_cuStreamGetCaptureInfo_v11030_ptsz)(CUstream, CUstreamCaptureStatus *,
    cuuint64_t *, CUgraph *, const CUgraphNode **, size_t *);
typedef CUresult (*PFN_cuStreamUpdateCaptureDependencies_v11030)(CUstream, CUgraphNode *, size_t,
    unsigned);
typedef CUresult (*PFN_cuStreamUpdateCaptureDependencies_v11030_ptsz)(CUstream, CUgraphNode *,
    size_t, unsigned);
typedef CUresult (*PFN_cuGraphGetEdges_v10000)(CUgraph, CUgraphNode *, CUgraphNode *, size_t *);
typedef CUresult (*PFN_cuGraphAddDependencies_v10000)(CUgraph, const CUgraphNode *,
    const CUgraphNode *, size_t);
typedef CUresult (*PFN_cuGraphRemoveDependencies_v10000)(CUgraph, const CUgraphNode *,
    const CUgraphNode *, size_t);
typedef CUresult (*PFN_cuGraphNodeGetDependencies_v10000)(CUgraphNode, CUgraphNode *, size_t *);
typedef CUresult (*PFN_cuGraphNodeGetDependentNodes_v10000)(CUgraphNode, CUgraphNode *, size_t *);
typedef CUresult (*PFN_cuGraphAddKernelNode_v10000)(CUgraphNode *, CUgraph, const CUgraphNode *,
    size_t, const CUDA_KERNEL_NODE_PARAMS_v1 *);
typedef CUresult (*PFN_cuGraphKernelNodeGetParams_v10000)(CUgraphNode,
    CUDA_KERNEL_NODE_PARAMS_v1 *);
typedef CUresult (*PFN_cuGraphKernelNodeSetParams_v10000)(CUgraphNode,
    const CUDA_KERNEL_NODE_PARAMS_v1 *);
typedef CUresult (*PFN_cuGraphExecKernelNodeSetParams_v10010)(CUgraphExec, CUgraphNode,
    const CUDA_KERNEL_NODE_PARAMS_v1 *);
typedef CUresult (*PFN_cuGraphAddNode_v12020)(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
    CUgraphNodeParams *);
typedef CUresult (*PFN_cuGraphExecUpdate_v10020)(CUgraphExec, CUgraph, CUgraphNode *,
    CUgraphExecUpdateResult *);
typedef CUresult (*PFN_cuGetProcAddress_v11030)(const char *, void **, int, cuuint64_t);
typedef CUresult (*PFN_cuGraphInstantiate_v11000)(CUgraphExec *, CUgraph, CUgraphNode *, char *,
    size_t);
typedef CUresult (*PFN_cuGraphInstantiate_v10000)(CUgraphExec *, CUgraph, CUgraphNode *, char *,
    size_t);

#endif
