/* libNVVM: compiling NVVM IR to PTX while a program runs. Link with -lnvvm. */
#ifndef NVVM_H
#define NVVM_H

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define __HEDDLE_NVVM_RESULTS(__X) \
    __X(NVVM_SUCCESS) \
    __X(NVVM_ERROR_OUT_OF_MEMORY) \
    __X(NVVM_ERROR_PROGRAM_CREATION_FAILURE) \
    __X(NVVM_ERROR_IR_VERSION_MISMATCH) \
    __X(NVVM_ERROR_INVALID_INPUT) \
    __X(NVVM_ERROR_INVALID_PROGRAM) \
    __X(NVVM_ERROR_INVALID_IR) \
    __X(NVVM_ERROR_INVALID_OPTION) \
    __X(NVVM_ERROR_NO_MODULE_IN_PROGRAM) \
    __X(NVVM_ERROR_COMPILATION) \
    __X(NVVM_ERROR_CANCELLED)

#define __HEDDLE_NVVM_ENUMERATOR(__name) __name,
typedef enum { __HEDDLE_NVVM_RESULTS(__HEDDLE_NVVM_ENUMERATOR) } nvvmResult;

typedef struct _nvvmProgram *nvvmProgram;

#pragma GCC visibility push(default)

const char *nvvmGetErrorString(nvvmResult __result);
nvvmResult nvvmVersion(int *__major, int *__minor);
nvvmResult nvvmIRVersion(int *__major, int *__minor, int *__debug_major, int *__debug_minor);
/* The newest LLVM whose IR is accepted. */
nvvmResult nvvmLLVMVersion(const char *__arch, int *__major);

nvvmResult nvvmCreateProgram(nvvmProgram *__program);
nvvmResult nvvmDestroyProgram(nvvmProgram *__program);

/* A module is text or bitcode. Of a lazy one, only what the others use is kept. */
nvvmResult nvvmAddModuleToProgram(nvvmProgram __program, const char *__module, size_t __size,
                                  const char *__name);
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram __program, const char *__module, size_t __size,
                                      const char *__name);

nvvmResult nvvmVerifyProgram(nvvmProgram __program, int __option_count, const char **__options);
nvvmResult nvvmCompileProgram(nvvmProgram __program, int __option_count, const char **__options);

/* The result is PTX, even with -gen-lto. Each size counts a final NUL. */
nvvmResult nvvmGetCompiledResultSize(nvvmProgram __program, size_t *__size);
nvvmResult nvvmGetCompiledResult(nvvmProgram __program, char *__ptx);
nvvmResult nvvmGetProgramLogSize(nvvmProgram __program, size_t *__size);
nvvmResult nvvmGetProgramLog(nvvmProgram __program, char *__log);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
