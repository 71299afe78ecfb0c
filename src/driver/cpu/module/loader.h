/* Brings cubins into the process. These calls take the dynamic loader's lock, which a thread that
 * is in a library's constructor holds: so no worker may make them, nor anyone who holds a lock. */
#pragma once

#include "driver/table.h"
#include "format/cubin/cubin.h"

typedef struct LoadedCubin {
    const CubinModule *module;
    void *library;
    int fd; /* kept for debuggers, or -1 */
    struct LoadedCubin *next;
} LoadedCubin;

/* `path` names a file with the same bytes, or is NULL. One that is for another CPU or another
 * version of the driver gives CUDA_ERROR_NO_BINARY_FOR_GPU. */
CUresult loader_open(const void *image, size_t size, const char *path, LoadedCubin **result);
void loader_close(LoadedCubin *cubin);
