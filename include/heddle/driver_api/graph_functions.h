/* The functions for graphs. Part of <cuda.h>. */
#ifndef HEDDLE_DRIVER_API_GRAPH_FUNCTIONS_H
#define HEDDLE_DRIVER_API_GRAPH_FUNCTIONS_H

/* Stream capture */
__HEDDLE_CU_STREAM(cuStreamBeginCapture, CUstream __stream, CUstreamCaptureMode __mode);
__HEDDLE_CU_STREAM(cuStreamBeginCaptureToGraph, CUstream __stream, CUgraph __graph,
                   const CUgraphNode *__after, const CUgraphEdgeData *__edges, size_t __count,
                   CUstreamCaptureMode __mode);
__HEDDLE_CU_STREAM(cuStreamEndCapture, CUstream __stream, CUgraph *__graph);
__HEDDLE_CU_STREAM(cuStreamIsCapturing, CUstream __stream, CUstreamCaptureStatus *__status);
__HEDDLE_CU_STREAM(cuStreamGetCaptureInfo, CUstream __stream, CUstreamCaptureStatus *__status,
                   cuuint64_t *__id, CUgraph *__graph, const CUgraphNode **__after,
                   const CUgraphEdgeData **__edges, size_t *__count);
__HEDDLE_CU_STREAM(cuStreamUpdateCaptureDependencies, CUstream __stream, CUgraphNode *__after,
                   const CUgraphEdgeData *__edges, size_t __count, unsigned __flags);
__HEDDLE_CU(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *__mode);

/* Graphs */
__HEDDLE_CU(cuGraphCreate, CUgraph *__graph, unsigned __flags);
__HEDDLE_CU(cuGraphDestroy, CUgraph __graph);
__HEDDLE_CU(cuGraphClone, CUgraph *__clone, CUgraph __graph);
__HEDDLE_CU(cuGraphNodeFindInClone, CUgraphNode *__found, CUgraphNode __node, CUgraph __clone);
__HEDDLE_CU(cuGraphDebugDotPrint, CUgraph __graph, const char *__path, unsigned __flags);
__HEDDLE_CU(cuGraphGetNodes, CUgraph __graph, CUgraphNode *__nodes, size_t *__count);
__HEDDLE_CU(cuGraphGetRootNodes, CUgraph __graph, CUgraphNode *__nodes, size_t *__count);
__HEDDLE_CU(cuGraphGetEdges, CUgraph __graph, CUgraphNode *__from, CUgraphNode *__to,
            CUgraphEdgeData *__edges, size_t *__count);
__HEDDLE_CU(cuGraphAddDependencies, CUgraph __graph, const CUgraphNode *__from,
            const CUgraphNode *__to, const CUgraphEdgeData *__edges, size_t __count);
__HEDDLE_CU(cuGraphRemoveDependencies, CUgraph __graph, const CUgraphNode *__from,
            const CUgraphNode *__to, const CUgraphEdgeData *__edges, size_t __count);
__HEDDLE_CU(cuGraphNodeGetType, CUgraphNode __node, CUgraphNodeType *__type);
__HEDDLE_CU(cuGraphNodeGetDependencies, CUgraphNode __node, CUgraphNode *__nodes,
            CUgraphEdgeData *__edges, size_t *__count);
__HEDDLE_CU(cuGraphNodeGetDependentNodes, CUgraphNode __node, CUgraphNode *__nodes,
            CUgraphEdgeData *__edges, size_t *__count);
__HEDDLE_CU(cuGraphDestroyNode, CUgraphNode __node);

/* Graph nodes */
__HEDDLE_CU(cuGraphAddEmptyNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count);
__HEDDLE_CU(cuGraphAddKernelNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count, const CUDA_KERNEL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphKernelNodeGetParams, CUgraphNode __node, CUDA_KERNEL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphKernelNodeSetParams, CUgraphNode __node,
            const CUDA_KERNEL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecKernelNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_KERNEL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphAddMemcpyNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count, const CUDA_MEMCPY3D *__params, CUcontext __context);
__HEDDLE_CU(cuGraphMemcpyNodeGetParams, CUgraphNode __node, CUDA_MEMCPY3D *__params);
__HEDDLE_CU(cuGraphMemcpyNodeSetParams, CUgraphNode __node, const CUDA_MEMCPY3D *__params);
__HEDDLE_CU(cuGraphExecMemcpyNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_MEMCPY3D *__params, CUcontext __context);
__HEDDLE_CU(cuGraphAddMemsetNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count, const CUDA_MEMSET_NODE_PARAMS *__params, CUcontext __context);
__HEDDLE_CU(cuGraphMemsetNodeGetParams, CUgraphNode __node, CUDA_MEMSET_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphMemsetNodeSetParams, CUgraphNode __node,
            const CUDA_MEMSET_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecMemsetNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_MEMSET_NODE_PARAMS *__params, CUcontext __context);
__HEDDLE_CU(cuGraphAddHostNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count, const CUDA_HOST_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphHostNodeGetParams, CUgraphNode __node, CUDA_HOST_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphHostNodeSetParams, CUgraphNode __node, const CUDA_HOST_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecHostNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_HOST_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphAddEventRecordNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count, CUevent __event);
__HEDDLE_CU(cuGraphEventRecordNodeGetEvent, CUgraphNode __node, CUevent *__event);
__HEDDLE_CU(cuGraphEventRecordNodeSetEvent, CUgraphNode __node, CUevent __event);
__HEDDLE_CU(cuGraphExecEventRecordNodeSetEvent, CUgraphExec __exec, CUgraphNode __node,
            CUevent __event);
__HEDDLE_CU(cuGraphAddEventWaitNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count, CUevent __event);
__HEDDLE_CU(cuGraphEventWaitNodeGetEvent, CUgraphNode __node, CUevent *__event);
__HEDDLE_CU(cuGraphEventWaitNodeSetEvent, CUgraphNode __node, CUevent __event);
__HEDDLE_CU(cuGraphExecEventWaitNodeSetEvent, CUgraphExec __exec, CUgraphNode __node,
            CUevent __event);
__HEDDLE_CU(cuGraphKernelNodeGetAttribute, CUgraphNode __node, CUkernelNodeAttrID __which,
            CUkernelNodeAttrValue *__value);
__HEDDLE_CU(cuGraphKernelNodeSetAttribute, CUgraphNode __node, CUkernelNodeAttrID __which,
            const CUkernelNodeAttrValue *__value);
__HEDDLE_CU(cuGraphAddChildGraphNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count, CUgraph __child);
__HEDDLE_CU(cuGraphChildGraphNodeGetGraph, CUgraphNode __node, CUgraph *__child);
__HEDDLE_CU(cuGraphExecChildGraphNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            CUgraph __child);
__HEDDLE_CU(cuGraphAddMemAllocNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count, CUDA_MEM_ALLOC_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphMemAllocNodeGetParams, CUgraphNode __node, CUDA_MEM_ALLOC_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphAddMemFreeNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            size_t __count, CUdeviceptr __address);
__HEDDLE_CU(cuGraphMemFreeNodeGetParams, CUgraphNode __node, CUdeviceptr *__address);
__HEDDLE_CU(cuGraphAddExternalSemaphoresSignalNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count,
            const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExternalSemaphoresSignalNodeGetParams, CUgraphNode __node,
            CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExternalSemaphoresSignalNodeSetParams, CUgraphNode __node,
            const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphAddExternalSemaphoresWaitNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count,
            const CUDA_EXT_SEM_WAIT_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExternalSemaphoresWaitNodeGetParams, CUgraphNode __node,
            CUDA_EXT_SEM_WAIT_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExternalSemaphoresWaitNodeSetParams, CUgraphNode __node,
            const CUDA_EXT_SEM_WAIT_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphAddBatchMemOpNode, CUgraphNode *__node, CUgraph __graph,
            const CUgraphNode *__after, size_t __count,
            const CUDA_BATCH_MEM_OP_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphBatchMemOpNodeGetParams, CUgraphNode __node,
            CUDA_BATCH_MEM_OP_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphBatchMemOpNodeSetParams, CUgraphNode __node,
            const CUDA_BATCH_MEM_OP_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecBatchMemOpNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_BATCH_MEM_OP_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecExternalSemaphoresSignalNodeSetParams, CUgraphExec __exec,
            CUgraphNode __node, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphExecExternalSemaphoresWaitNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            const CUDA_EXT_SEM_WAIT_NODE_PARAMS *__params);
__HEDDLE_CU(cuGraphKernelNodeCopyAttributes, CUgraphNode __to, CUgraphNode __from);
__HEDDLE_CU(cuGraphAddNode, CUgraphNode *__node, CUgraph __graph, const CUgraphNode *__after,
            const CUgraphEdgeData *__edges, size_t __count, CUgraphNodeParams *__params);
__HEDDLE_CU(cuGraphNodeSetParams, CUgraphNode __node, CUgraphNodeParams *__params);
__HEDDLE_CU(cuGraphExecNodeSetParams, CUgraphExec __exec, CUgraphNode __node,
            CUgraphNodeParams *__params);
__HEDDLE_CU(cuGraphConditionalHandleCreate, CUgraphConditionalHandle *__handle, CUgraph __graph,
            CUcontext __context, unsigned __default_launch_value, unsigned __flags);

/* Executable graphs */
__HEDDLE_CU(cuGraphInstantiateWithFlags, CUgraphExec *__exec, CUgraph __graph,
            unsigned long long __flags);
__HEDDLE_CU(cuGraphExecGetFlags, CUgraphExec __exec, cuuint64_t *__flags);
__HEDDLE_CU(cuGraphExecUpdate, CUgraphExec __exec, CUgraph __graph,
            CUgraphExecUpdateResultInfo *__result);
__HEDDLE_CU(cuGraphExecDestroy, CUgraphExec __exec);
__HEDDLE_CU(cuGraphNodeGetEnabled, CUgraphExec __exec, CUgraphNode __node, unsigned *__enabled);
__HEDDLE_CU(cuGraphNodeSetEnabled, CUgraphExec __exec, CUgraphNode __node, unsigned __enabled);
__HEDDLE_CU_STREAM(cuGraphUpload, CUgraphExec __exec, CUstream __stream);
__HEDDLE_CU_STREAM(cuGraphLaunch, CUgraphExec __exec, CUstream __stream);
__HEDDLE_CU(cuDeviceGraphMemTrim, CUdevice __device);
__HEDDLE_CU(cuDeviceGetGraphMemAttribute, CUdevice __device, CUgraphMem_attribute __which,
            void *__value);
__HEDDLE_CU(cuDeviceSetGraphMemAttribute, CUdevice __device, CUgraphMem_attribute __which,
            void *__value);
__HEDDLE_CU(cuUserObjectCreate, CUuserObject *__object, void *__data, CUhostFn __destroy,
            unsigned __count, unsigned __flags);
__HEDDLE_CU(cuUserObjectRetain, CUuserObject __object, unsigned __count);
__HEDDLE_CU(cuUserObjectRelease, CUuserObject __object, unsigned __count);
__HEDDLE_CU(cuGraphRetainUserObject, CUgraph __graph, CUuserObject __object, unsigned __count,
            unsigned __flags);
__HEDDLE_CU(cuGraphReleaseUserObject, CUgraph __graph, CUuserObject __object, unsigned __count);
__HEDDLE_CU_STREAM(cuGraphInstantiateWithParams, CUgraphExec *__exec, CUgraph __graph,
                   CUDA_GRAPH_INSTANTIATE_PARAMS *__instantiate_params);

#endif
