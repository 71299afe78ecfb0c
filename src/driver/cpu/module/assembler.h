/* Cubins for PTX: from the disk cache, or else from the assembler, which runs as a process. */
#pragma once

#include "base/digest.h"
#include "driver/cpu/module/loader.h"
#include "format/fatbin/fatbin.h"

typedef struct Assembly {
    const FatbinImage *ptx;
    Digest ptx_digest;
    const char *kernel; /* several have commas between them; NULL for all */
    bool no_kernels;
    CubinDim block; /* zeros for generic code */
    bool only_if_cached;
} Assembly;

/* Call it on one of the program's threads before any of ours needs the assembler. */
void assembler_locate(void);

/* Loads the result. On failure, *complaint is text from malloc, or NULL. */
CUresult assembler_get(const Assembly *assembly, LoadedCubin **cubin, char **complaint);
