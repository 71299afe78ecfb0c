/* The functions of NVIDIA's driver that Heddle lacks. */
#include <cuda.h>

#include "libs/stand_ins/symbols.h"

/* A symbol with no suffix is the first version. Those that driver.c does not define date from
 * before CUDA 3.2, when device pointers and sizes had 32 bits. */
#define AS_FIRST_VERSION(name, ...) LACKING(name, CUDA_ERROR_NOT_SUPPORTED)
DRIVER_API(AS_FIRST_VERSION)

/* Graphics, and what came after CUDA 13.0. */
#define X(name) LACKING(name, CUDA_ERROR_NOT_SUPPORTED)
// clang-format off
X(cuCheckpointOperationComplete) X(cuCoredumpDeregisterCompleteCallback)
X(cuCoredumpDeregisterStartCallback) X(cuCoredumpRegisterCompleteCallback)
X(cuCoredumpRegisterStartCallback) X(cuDevSmResourceSplit) X(cuDeviceGetCliqueCount)
X(cuDeviceGetCliqueInfo) X(cuDeviceGetFabricClusterUuid) X(cuEGLStreamConsumerAcquireFrame)
X(cuEGLStreamConsumerConnect) X(cuEGLStreamConsumerConnectWithFlags)
X(cuEGLStreamConsumerDisconnect) X(cuEGLStreamConsumerReleaseFrame) X(cuEGLStreamProducerConnect)
X(cuEGLStreamProducerDisconnect) X(cuEGLStreamProducerPresentFrame)
X(cuEGLStreamProducerReturnFrame) X(cuEventCreateFromEGLSync) X(cuFabricCpyBatchAsync)
X(cuFuncGetParamCount) X(cuGLCtxCreate) X(cuGLCtxCreate_v2) X(cuGLGetDevices) X(cuGLGetDevices_v2)
X(cuGLInit) X(cuGLMapBufferObject) X(cuGLMapBufferObjectAsync) X(cuGLMapBufferObjectAsync_v2)
X(cuGLMapBufferObject_v2) X(cuGLRegisterBufferObject) X(cuGLSetBufferObjectMapFlags)
X(cuGLUnmapBufferObject) X(cuGLUnmapBufferObjectAsync) X(cuGLUnregisterBufferObject)
X(cuGraphAddNode_v3) X(cuGraphExecGetId) X(cuGraphGetId) X(cuGraphNodeGetContainingGraph)
X(cuGraphNodeGetLocalId) X(cuGraphNodeGetParams) X(cuGraphNodeGetToolsId)
X(cuGraphNodeSetParams_v2) X(cuGraphicsEGLRegisterImage) X(cuGraphicsGLRegisterBuffer)
X(cuGraphicsGLRegisterImage) X(cuGraphicsResourceGetMappedEglFrame)
X(cuGraphicsVDPAURegisterOutputSurface) X(cuGraphicsVDPAURegisterVideoSurface)
X(cuKernelGetParamCount) X(cuLaunchHostFunc_v2) X(cuLogicalEndpointAddDevice)
X(cuLogicalEndpointBindAddr) X(cuLogicalEndpointBindMem) X(cuLogicalEndpointCreate)
X(cuLogicalEndpointDestroy) X(cuLogicalEndpointExport) X(cuLogicalEndpointGetLimits)
X(cuLogicalEndpointIdRelease) X(cuLogicalEndpointIdReserve) X(cuLogicalEndpointImport)
X(cuLogicalEndpointQuery) X(cuLogicalEndpointUnbind) X(cuMemGetLocationInfo)
X(cuMemcpy3DWithAttributesAsync) X(cuMemcpyWithAttributesAsync) X(cuMulticastBindAddr_v2)
X(cuMulticastBindMem_v2) X(cuStreamBeginCaptureToCig) X(cuStreamBeginRecaptureToGraph)
X(cuStreamEndCaptureToCig) X(cuStreamGetDevResource) X(cuTensorMapSetAllocationClass)
X(cuVDPAUCtxCreate) X(cuVDPAUCtxCreate_v2) X(cuVDPAUGetDevice)
    // clang-format on
