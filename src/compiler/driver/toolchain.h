/* Where the parts of the toolkit are. All but Clang are found relative to the running program. */
#pragma once

#include "base/diag.h"

typedef struct {
    const char *self;           /* the running program */
    const char *root;           /* the folder above bin/ */
    const char *include;        /* our headers */
    const char *library;        /* the folder of libheddle.so.1 */
    const char *toolkit;        /* the tree shaped like NVIDIA's, for CUDA_HOME */
    const char *private_copies; /* OpenMP and OpenBLAS, where the system has none */
    const char *front_end, *ptxgen, *assembler;
    const char *clang; /* clang++, or NULL */
    const char *llvm;  /* the folder of Clang's sibling programs, or NULL */
    const char *cccl;  /* Thrust, CUB and libcu++, or NULL */
} Toolchain;

Toolchain toolchain_find(Arena *arena);

/* Reports, with the mend, whatever compiling needs and lacks. */
bool toolchain_can_compile(const Toolchain *tools, Diag *diag);

/* The file at `path` from Clang's folder, or NULL. */
const char *toolchain_llvm_file(const Toolchain *tools, Arena *arena, const char *path);

/* LLVM's OpenMP library, or NULL. */
const char *toolchain_openmp(const Toolchain *tools, Arena *arena);
