/* Green contexts, notifications, logs, core dumps and checkpoints. Part of <cuda.h>. */
#ifndef HEDDLE_DRIVER_API_MANAGEMENT_FUNCTIONS_H
#define HEDDLE_DRIVER_API_MANAGEMENT_FUNCTIONS_H

__HEDDLE_CU(cuDeviceRegisterAsyncNotification, CUdevice __device, CUasyncCallback __callback,
            void *__data, CUasyncCallbackHandle *__handle);
__HEDDLE_CU(cuDeviceUnregisterAsyncNotification, CUdevice __device, CUasyncCallbackHandle __handle);
__HEDDLE_CU(cuCoredumpGetAttribute, CUcoredumpSettings __which, void *__value, size_t *__size);
__HEDDLE_CU(cuCoredumpGetAttributeGlobal, CUcoredumpSettings __which, void *__value,
            size_t *__size);
__HEDDLE_CU(cuCoredumpSetAttribute, CUcoredumpSettings __which, void *__value, size_t *__size);
__HEDDLE_CU(cuCoredumpSetAttributeGlobal, CUcoredumpSettings __which, void *__value,
            size_t *__size);
__HEDDLE_CU(cuGetExportTable, const void **__table, const CUuuid *__id);
__HEDDLE_CU(cuGreenCtxCreate, CUgreenCtx *__green, CUdevResourceDesc __desc, CUdevice __device,
            unsigned __flags);
__HEDDLE_CU(cuGreenCtxDestroy, CUgreenCtx __green);
__HEDDLE_CU(cuCtxFromGreenCtx, CUcontext *__context, CUgreenCtx __green);
__HEDDLE_CU(cuDeviceGetDevResource, CUdevice __device, CUdevResource *__resource,
            CUdevResourceType __type);
__HEDDLE_CU(cuCtxGetDevResource, CUcontext __context, CUdevResource *__resource,
            CUdevResourceType __type);
__HEDDLE_CU(cuGreenCtxGetDevResource, CUgreenCtx __green, CUdevResource *__resource,
            CUdevResourceType __type);
__HEDDLE_CU(cuDevSmResourceSplitByCount, CUdevResource *__result, unsigned *__count,
            const CUdevResource *__input, CUdevResource *__remaining, unsigned __use_flags,
            unsigned __min_count);
__HEDDLE_CU(cuDevResourceGenerateDesc, CUdevResourceDesc *__desc, CUdevResource *__resources,
            unsigned __count);
__HEDDLE_CU(cuGreenCtxRecordEvent, CUgreenCtx __green, CUevent __event);
__HEDDLE_CU(cuGreenCtxWaitEvent, CUgreenCtx __green, CUevent __event);
__HEDDLE_CU(cuStreamGetGreenCtx, CUstream __stream, CUgreenCtx *__green);
__HEDDLE_CU(cuGreenCtxStreamCreate, CUstream *__stream, CUgreenCtx __green, unsigned __flags,
            int __priority);
__HEDDLE_CU(cuGreenCtxGetId, CUgreenCtx __green, unsigned long long *__green_ctx_id);
__HEDDLE_CU(cuLogsRegisterCallback, CUlogsCallback __callback, void *__data,
            CUlogsCallbackHandle *__handle);
__HEDDLE_CU(cuLogsUnregisterCallback, CUlogsCallbackHandle __handle);
__HEDDLE_CU(cuLogsCurrent, CUlogIterator *__position, unsigned __flags);
__HEDDLE_CU(cuLogsDumpToFile, CUlogIterator *__position, const char *__path_to_file,
            unsigned __flags);
__HEDDLE_CU(cuLogsDumpToMemory, CUlogIterator *__position, char *__buffer, size_t *__size,
            unsigned __flags);
__HEDDLE_CU(cuCheckpointProcessGetRestoreThreadId, int __process, int *__id);
__HEDDLE_CU(cuCheckpointProcessGetState, int __process, CUprocessState *__state);
__HEDDLE_CU(cuCheckpointProcessLock, int __process, CUcheckpointLockArgs *__args);
__HEDDLE_CU(cuCheckpointProcessCheckpoint, int __process, CUcheckpointCheckpointArgs *__args);
__HEDDLE_CU(cuCheckpointProcessRestore, int __process, CUcheckpointRestoreArgs *__args);
__HEDDLE_CU(cuCheckpointProcessUnlock, int __process, CUcheckpointUnlockArgs *__args);

#endif
