/* nvJitLink: linking device code while a program runs. Link with -lnvJitLink. */
#ifndef HEDDLE_NVJITLINK_H
#define HEDDLE_NVJITLINK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    NVJITLINK_SUCCESS,
    NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
    NVJITLINK_ERROR_MISSING_ARCH,
    NVJITLINK_ERROR_INVALID_INPUT,
    NVJITLINK_ERROR_PTX_COMPILE,
    NVJITLINK_ERROR_NVVM_COMPILE,
    NVJITLINK_ERROR_INTERNAL,
    NVJITLINK_ERROR_THREADPOOL,
    NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
    NVJITLINK_ERROR_FINALIZE,
    NVJITLINK_ERROR_NULL_INPUT,
    NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS,
    NVJITLINK_ERROR_INCORRECT_INPUT_TYPE,
    NVJITLINK_ERROR_ARCH_MISMATCH,
    NVJITLINK_ERROR_OUTDATED_LIBRARY,
    NVJITLINK_ERROR_MISSING_FATBIN,
    NVJITLINK_ERROR_UNRECOGNIZED_ARCH,
    NVJITLINK_ERROR_UNSUPPORTED_ARCH,
    NVJITLINK_ERROR_LTO_NOT_ENABLED
} nvJitLinkResult;

typedef enum {
    NVJITLINK_INPUT_NONE,
    NVJITLINK_INPUT_CUBIN,
    NVJITLINK_INPUT_PTX,
    NVJITLINK_INPUT_LTOIR,
    NVJITLINK_INPUT_FATBIN,
    NVJITLINK_INPUT_OBJECT,
    NVJITLINK_INPUT_LIBRARY,
    NVJITLINK_INPUT_INDEX,
    NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

typedef struct nvJitLink *nvJitLinkHandle;

#pragma GCC visibility push(default)
nvJitLinkResult nvJitLinkVersion(unsigned int *__major, unsigned int *__minor);
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *__link, uint32_t __count, const char **__options);
nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *__link);
nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle __link, nvJitLinkInputType __type, const void *__data, size_t __size,
                                 const char *__name);
nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle __link, nvJitLinkInputType __type, const char *__path);
nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle __link);
nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle __link, size_t *__size);
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle __link, void *__to);
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle __link, size_t *__size);
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle __link, char *__to);
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle __link, size_t *__size);
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle __link, char *__to);
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle __link, size_t *__size);
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle __link, char *__to);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
