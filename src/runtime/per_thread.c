/* The symbols that code built with `--default-stream per-thread` calls. Each is the ordinary call
 * with another meaning for stream 0, which leave_call takes back. */
#include "runtime/call.h"

#define PER_THREAD(name, ...)                                    \
    EXPORT cudaError_t name##_ptsz(DRIVER_PARAMS(__VA_ARGS__))   \
    {                                                            \
        this_thread.default_stream = CU_STREAM_PER_THREAD;       \
        if (!this_thread.call_site)                              \
            this_thread.call_site = __builtin_return_address(0); \
        return name(DRIVER_ARGS(__VA_ARGS__));                   \
    }

PER_THREAD(cudaGetDriverEntryPoint, const char *, void **, unsigned long long,
           cudaDriverEntryPointQueryResult *)
PER_THREAD(cudaGetDriverEntryPointByVersion, const char *, void **, unsigned, unsigned long long,
           cudaDriverEntryPointQueryResult *)
PER_THREAD(cudaStreamGetFlags, cudaStream_t, unsigned *)
PER_THREAD(cudaStreamGetPriority, cudaStream_t, int *)
PER_THREAD(cudaStreamGetId, cudaStream_t, unsigned long long *)
PER_THREAD(cudaStreamGetDevice, cudaStream_t, int *)
PER_THREAD(cudaStreamGetAttribute, cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue *)
PER_THREAD(cudaStreamSetAttribute, cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *)
PER_THREAD(cudaStreamCopyAttributes, cudaStream_t, cudaStream_t)
PER_THREAD(cudaStreamQuery, cudaStream_t)
PER_THREAD(cudaStreamSynchronize, cudaStream_t)
PER_THREAD(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
PER_THREAD(cudaStreamAddCallback, cudaStream_t, cudaStreamCallback_t, void *, unsigned)
PER_THREAD(cudaLaunchHostFunc, cudaStream_t, cudaHostFn_t, void *)
PER_THREAD(cudaEventRecord, cudaEvent_t, cudaStream_t)
PER_THREAD(cudaEventRecordWithFlags, cudaEvent_t, cudaStream_t, unsigned)
PER_THREAD(cudaLaunchKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
PER_THREAD(cudaLaunchCooperativeKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
PER_THREAD(cudaLaunchKernelExC, const cudaLaunchConfig_t *, const void *, void **)
PER_THREAD(cudaMemPrefetchAsync, const void *, size_t, cudaMemLocation, unsigned, cudaStream_t)
PER_THREAD(cudaStreamAttachMemAsync, cudaStream_t, void *, size_t, unsigned)
PER_THREAD(cudaMallocAsync, void **, size_t, cudaStream_t)
PER_THREAD(cudaMallocFromPoolAsync, void **, size_t, cudaMemPool_t, cudaStream_t)
PER_THREAD(cudaFreeAsync, void *, cudaStream_t)
PER_THREAD(cudaMemcpy, void *, const void *, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyAsync, void *, const void *, size_t, cudaMemcpyKind, cudaStream_t)
PER_THREAD(cudaMemcpyBatchAsync, void *const *, const void *const *, const size_t *, size_t,
           cudaMemcpyAttributes *, size_t *, size_t, cudaStream_t)
PER_THREAD(cudaMemcpyPeer, void *, int, const void *, int, size_t)
PER_THREAD(cudaMemcpyPeerAsync, void *, int, const void *, int, size_t, cudaStream_t)
PER_THREAD(cudaMemcpyToSymbol, const void *, const void *, size_t, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyToSymbolAsync, const void *, const void *, size_t, size_t, cudaMemcpyKind,
           cudaStream_t)
PER_THREAD(cudaMemcpyFromSymbol, void *, const void *, size_t, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyFromSymbolAsync, void *, const void *, size_t, size_t, cudaMemcpyKind,
           cudaStream_t)
PER_THREAD(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind,
           cudaStream_t)
PER_THREAD(cudaMemcpy3D, const cudaMemcpy3DParms *)
PER_THREAD(cudaMemcpy3DAsync, const cudaMemcpy3DParms *, cudaStream_t)
PER_THREAD(cudaMemcpy3DPeer, const cudaMemcpy3DPeerParms *)
PER_THREAD(cudaMemcpy3DPeerAsync, const cudaMemcpy3DPeerParms *, cudaStream_t)
PER_THREAD(cudaMemset, void *, int, size_t)
PER_THREAD(cudaMemsetAsync, void *, int, size_t, cudaStream_t)
PER_THREAD(cudaMemset2D, void *, size_t, int, size_t, size_t)
PER_THREAD(cudaMemset2DAsync, void *, size_t, int, size_t, size_t, cudaStream_t)
PER_THREAD(cudaMemset3D, cudaPitchedPtr, int, cudaExtent)
PER_THREAD(cudaMemset3DAsync, cudaPitchedPtr, int, cudaExtent, cudaStream_t)
PER_THREAD(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
           cudaMemcpyKind)
PER_THREAD(cudaMemcpy2DToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t, size_t,
           size_t, cudaMemcpyKind, cudaStream_t)
PER_THREAD(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
           cudaMemcpyKind)
PER_THREAD(cudaMemcpy2DFromArrayAsync, void *, size_t, cudaArray_const_t, size_t, size_t, size_t,
           size_t, cudaMemcpyKind, cudaStream_t)
PER_THREAD(cudaMemcpy2DArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t,
           size_t, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t,
           cudaMemcpyKind, cudaStream_t)
PER_THREAD(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind)
PER_THREAD(cudaMemcpyFromArrayAsync, void *, cudaArray_const_t, size_t, size_t, size_t,
           cudaMemcpyKind, cudaStream_t)
PER_THREAD(cudaMemcpyArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t,
           size_t, cudaMemcpyKind)
PER_THREAD(cudaStreamBeginCapture, cudaStream_t, cudaStreamCaptureMode)
PER_THREAD(cudaStreamBeginCaptureToGraph, cudaStream_t, cudaGraph_t, const cudaGraphNode_t *,
           const cudaGraphEdgeData *, size_t, cudaStreamCaptureMode)
PER_THREAD(cudaStreamEndCapture, cudaStream_t, cudaGraph_t *)
PER_THREAD(cudaStreamIsCapturing, cudaStream_t, cudaStreamCaptureStatus *)
PER_THREAD(cudaStreamGetCaptureInfo, cudaStream_t, cudaStreamCaptureStatus *, unsigned long long *,
           cudaGraph_t *, const cudaGraphNode_t **, const cudaGraphEdgeData **, size_t *)
PER_THREAD(cudaStreamUpdateCaptureDependencies, cudaStream_t, cudaGraphNode_t *,
           const cudaGraphEdgeData *, size_t, unsigned)
PER_THREAD(cudaGraphInstantiateWithParams, cudaGraphExec_t *, cudaGraph_t,
           cudaGraphInstantiateParams *)
PER_THREAD(cudaGraphUpload, cudaGraphExec_t, cudaStream_t)
PER_THREAD(cudaGraphLaunch, cudaGraphExec_t, cudaStream_t)
