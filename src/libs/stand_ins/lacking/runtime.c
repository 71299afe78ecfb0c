/* The functions of the runtime that Heddle lacks. */
#include <cuda_runtime_api.h>

#include "libs/stand_ins/symbols.h"

#define X(name) LACKING(name, cudaErrorNotSupported)
// clang-format off
X(cudaArrayGetMemoryRequirements) X(cudaArrayGetPlane) X(cudaArrayGetSparseProperties)
X(cudaDestroyExternalMemory) X(cudaDestroyExternalSemaphore) X(cudaDevResourceGenerateDesc)
X(cudaDevSmResourceSplit) X(cudaDevSmResourceSplitByCount) X(cudaDeviceFlushGPUDirectRDMAWrites)
X(cudaDeviceGetDevResource) X(cudaDeviceGetExecutionCtx) X(cudaDeviceGetHostAtomicCapabilities)
X(cudaDeviceGetNvSciSyncAttributes) X(cudaDeviceGetP2PAtomicCapabilities)
X(cudaDeviceRegisterAsyncNotification) X(cudaDeviceUnregisterAsyncNotification)
X(cudaExecutionCtxDestroy) X(cudaExecutionCtxGetDevResource) X(cudaExecutionCtxGetDevice)
X(cudaExecutionCtxGetId) X(cudaExecutionCtxRecordEvent) X(cudaExecutionCtxStreamCreate)
X(cudaExecutionCtxSynchronize) X(cudaExecutionCtxWaitEvent) X(cudaExternalMemoryGetMappedBuffer)
X(cudaExternalMemoryGetMappedMipmappedArray) X(cudaFuncGetParamCount) X(cudaGetExportTable)
X(cudaGraphAddExternalSemaphoresSignalNode) X(cudaGraphAddExternalSemaphoresWaitNode)
X(cudaGraphConditionalHandleCreate_v2) X(cudaGraphExecExternalSemaphoresSignalNodeSetParams)
X(cudaGraphExecExternalSemaphoresWaitNodeSetParams) X(cudaGraphExecGetId)
X(cudaGraphExternalSemaphoresSignalNodeGetParams) X(cudaGraphExternalSemaphoresSignalNodeSetParams)
X(cudaGraphExternalSemaphoresWaitNodeGetParams) X(cudaGraphExternalSemaphoresWaitNodeSetParams)
X(cudaGraphGetId) X(cudaGraphNodeGetContainingGraph) X(cudaGraphNodeGetLocalId)
X(cudaGraphNodeGetParams) X(cudaGraphNodeGetToolsId) X(cudaGraphicsResourceGetMappedMipmappedArray)
X(cudaGreenCtxCreate) X(cudaImportExternalMemory) X(cudaImportExternalSemaphore)
X(cudaLaunchHostFunc_v2) X(cudaLogsCurrent) X(cudaLogsDumpToFile) X(cudaLogsDumpToMemory)
X(cudaLogsRegisterCallback) X(cudaLogsUnregisterCallback) X(cudaMemDiscardAndPrefetchBatchAsync)
X(cudaMemDiscardBatchAsync) X(cudaMemGetDefaultMemPool) X(cudaMemGetLocationInfo)
X(cudaMemGetMemPool) X(cudaMemPrefetchBatchAsync) X(cudaMemSetMemPool) X(cudaMemcpy3DBatchAsync)
X(cudaMemcpy3DWithAttributesAsync) X(cudaMemcpyWithAttributesAsync)
X(cudaMipmappedArrayGetMemoryRequirements) X(cudaMipmappedArrayGetSparseProperties)
X(cudaSignalExternalSemaphoresAsync) X(cudaStreamBeginRecaptureToGraph) X(cudaStreamGetDevResource)
X(cudaWaitExternalSemaphoresAsync)
    // clang-format on
