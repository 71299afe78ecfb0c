/* NVRTC: compiling CUDA source while a program runs. Link with -lnvrtc. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
#define __HEDDLE_NVRTC_RESULTS(__X) \
    __X(NVRTC_SUCCESS) \
    __X(NVRTC_ERROR_OUT_OF_MEMORY) \
    __X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE) \
    __X(NVRTC_ERROR_INVALID_INPUT) \
    __X(NVRTC_ERROR_INVALID_PROGRAM) \
    __X(NVRTC_ERROR_INVALID_OPTION) \
    __X(NVRTC_ERROR_COMPILATION) \
    __X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) \
    __X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
    __X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) \
    __X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID) \
    __X(NVRTC_ERROR_INTERNAL_ERROR) \
    __X(NVRTC_ERROR_TIME_FILE_WRITE_FAILED) \
    __X(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED) \
    __X(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED) \
    __X(NVRTC_ERROR_PCH_CREATE) \
    __X(NVRTC_ERROR_CANCELLED) \
    __X(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED)
/* clang-format on */

#define __HEDDLE_NVRTC_ENUMERATOR(__name) __name,
typedef enum { __HEDDLE_NVRTC_RESULTS(__HEDDLE_NVRTC_ENUMERATOR) } nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult __result);
nvrtcResult nvrtcVersion(int *__major, int *__minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *__count);
nvrtcResult nvrtcGetSupportedArchs(int *__archs);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *__program, const char *__source, const char *__name,
                               int __header_count, const char *const *__headers,
                               const char *const *__include_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *__program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram __program, const char *__expression);
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram __program, int (*__cancels)(void *, void *),
                                 void *__payload);
nvrtcResult nvrtcCompileProgram(nvrtcProgram __program, int __option_count,
                                const char *const *__options);

nvrtcResult nvrtcGetLoweredName(nvrtcProgram __program, const char *__expression,
                                const char **__lowered);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram __program, size_t *__size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram __program, char *__log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram __program, size_t *__size);
nvrtcResult nvrtcGetPTX(nvrtcProgram __program, char *__ptx);

/* A fatbin, which either kind of device loads. It is empty unless -arch named an sm_NN. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram __program, size_t *__size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram __program, char *__cubin);

/* With -dlto, relocatable PTX, which nvJitLink takes as LTO IR. Otherwise empty. */
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram __program, size_t *__size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram __program, char *__ir);

/* This is NVIDIA's own format, and always empty: the option that asks for it is refused. */
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram __program, size_t *__size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram __program, char *__ir);

/* Always NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED. */
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram __program);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && (!defined(NVRTC_GET_TYPE_NAME) || NVRTC_GET_TYPE_NAME) && \
    (defined(__GXX_RTTI) || defined(NVRTC_GET_TYPE_NAME))

#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &__type, std::string *__result)
{
    char *__name = abi::__cxa_demangle(__type.name(), 0, 0, 0);
    if (!__name)
        return NVRTC_ERROR_INTERNAL_ERROR;
    *__result = __name;
    free(__name);
    return NVRTC_SUCCESS;
}

/* The wrapper keeps what typeid would drop: const and references. */
template <class _T> struct __heddle_type_name {};

template <class _T> nvrtcResult nvrtcGetTypeName(std::string *__result)
{
    std::string __name;
    nvrtcResult __status = nvrtcGetTypeName(typeid(__heddle_type_name<_T>), &__name);
    if (__status == NVRTC_SUCCESS) {
        size_t __start = __name.find('<') + 1;
        size_t __end = __name.find_last_not_of(' ', __name.size() - 2) + 1;
        *__result = __name.substr(__start, __end - __start);
    }
    return __status;
}

#endif

#endif
