/* Modules and their kernels. */
#pragma once

#include "base/digest.h"
#include "base/map.h"
#include "driver/cpu/core/context.h"
#include "driver/cpu/module/assembler.h"
#include "driver/tool.h"
#include "format/cubin/cubin.h"
#include "format/fatbin/fatbin.h"
#include "gpu/resources.h"

typedef struct CUmod_st Module;
typedef struct CUfunc_st Function;
typedef struct Code Code;
typedef struct StagedLaunch StagedLaunch;

/* It lives as long as its module: to keep one, retain that. */
struct CUfunc_st {
    Handle handle;
    Module *module;
    const CubinKernel *kernel;            /* its description, which may have no code */
    _Atomic(const CubinKernel *) generic; /* code for any launch; NULL until one needs it */
    _Atomic(Code *) codes;                /* one for each block shape that has been launched */
    atomic_bool is_refused; /* the CPU cannot run it, and the program has been told why */
    _Atomic uint32_t max_dynamic_shared_bytes;
    _Atomic int carveout;
    _Atomic uint32_t required_cluster[3]; /* the kernel's own, or as the program has set them */
    _Atomic int cluster_policy;
    atomic_bool allows_large_clusters;
    atomic_bool has_told_occupancy; /* so the program may size its grids by this device's figures */
    atomic_bool lanes_wait_for_each_other; /* though it was built for cards on which they cannot */
    atomic_bool has_warned_of_registers;
    GpuResources resources; /* see resources.h */
    StagedLaunch *staged;   /* from malloc */
};

struct CUmod_st {
    Handle handle;
    const CubinModule *cubin; /* the first, which describes the module */
    uint64_t *symbols;        /* the device address of each of its variables */
    Function **functions;     /* one for each of its kernels */
    Map functions_by_name;
    bool aligns_shared; /* its code may count on more than CUBIN_SHARED_ALIGNMENT */
    /* Whose managed variables it uses, once those are shared; retained unless it is this one. */
    Module *managed_holder;

    /* Copies of what may yet be loaded. The PTX has no data if there is none. */
    Arena arena;
    FatbinImage ptx, *cubins;
    FatbinImage gpu_ptx; /* kept only if registers may be estimated */
    size_t cubin_count;
    bool takes_old_cubins; /* of earlier versions, as its PTX could not be assembled */

    Lock lock;                 /* for the rest */
    uint32_t generic_requests; /* of the cache and the assembler */
    LoadedCubin *loaded;
    bool has_digest, has_resources;
    Digest ptx_digest;
};

static inline ToolModule module_describe(Module *module)
{
    return (ToolModule){module, module->cubin, module->symbols, module->ptx.data, module->ptx.size};
}

/* The PTX to take from a fatbin. The profiler counts what a GPU would do, so it takes the GPU's. */
FatbinKind module_ptx_variant(void);

CUresult module_check(const Module *module);
/* Loads PTX, a cubin or a fatbin. On failure, *complaint is text from malloc, or NULL. */
CUresult module_load(Context *context, const void *image, Module **result, char **complaint);
/* Waits for the kernels that may be using it. */
void module_unload(Module *module);

/* How far to look for code that the module does not carry. */
typedef enum CodeSource { CODE_CACHED, CODE_ASSEMBLED } CodeSource;

/* A function's code for a block shape, or with zeros for any. It lasts as long as the module.
 * Only a failure to assemble it is explained, as with module_load. */
CUresult module_find_code(const Function *function, CubinDim block, CodeSource farthest,
                          const CubinKernel **code, char **complaint);

/* NULL if there is no memory. handle_close destroys it. */
Function *function_create(Module *module, const CubinKernel *kernel);
/* Of the kernel that a library's handle stands for; CUDA_ERROR_INVALID_HANDLE if it is none. */
CUresult library_find_function(CUkernel kernel, Function **function);
/* Takes a library's kernel too, and gives its function in the current context. */
CUresult function_find(CUfunction handle, Function **function);

/* Its launch bounds, or the device's. Its registers may allow fewer. */
uint32_t function_max_threads(const Function *function);
/* How many such blocks a multiprocessor holds at once. */
uint32_t function_occupancy(const Function *function, uint32_t threads, size_t dynamic_shared);
