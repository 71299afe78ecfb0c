/* All that the checker and the profiler can see of the CPU driver, beyond the calls that pass
 * through the table. They get descriptions and the API's handles, never the driver's own records.
 */
#pragma once

#include <stddef.h>

#include "driver/table.h"
#include "driver/work.h"
#include "format/cubin/services.h"
#include "kernel_rt/block.h"

/* ---- Descriptions ---- */

typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_PINNED,
    MEMORY_MANAGED,
    MEMORY_REGISTERED, /* the program's own, outside the device's address space */
    MEMORY_MAPPED,     /* by cuMemMap */
} MemoryKind;

/* Who may free it. */
typedef enum MemoryOwner { OWNER_PROGRAM, OWNER_MODULE, OWNER_DRIVER } MemoryOwner;

typedef struct ToolAllocation {
    CUdeviceptr address;
    size_t size;
    MemoryKind kind;
    MemoryOwner owner;
    bool must_be_freed; /* it is neither a graph's nor a mapping's */
} ToolAllocation;

typedef struct ToolStream {
    uint64_t id, legacy_id; /* its own, and that of its context's null stream */
    uint64_t context_id;
    CUdevice device;
    bool is_blocking, is_capturing;
} ToolStream;

/* What it points to lasts as long as the module. */
typedef struct ToolModule {
    CUmodule handle;
    const CubinModule *cubin;
    const uint64_t *symbols; /* the device address of each of its variables */
    const char *ptx;         /* from which its code is assembled; or NULL */
    size_t ptx_size;
} ToolModule;

/* Goes with a CubinContext, for as long as that runs one launch. */
typedef struct ToolBlock {
    void *note;        /* the tool's own */
    void *launch_note; /* what `submitted` returned */
    const CubinModule *cubin;
    const CubinKernel *kernel;  /* the code that is running */
    const ExecBlock *scheduler; /* in use if that code has regions */
    /* The contexts of its cluster's blocks, by rank; NULL unless there are several. They take turns
     * on one worker, and each begins in its first turn. */
    CubinContext *const *cluster;
} ToolBlock;

static inline ToolBlock *tool_block(const CubinContext *context)
{
    return context->owner;
}

typedef struct ToolRange {
    uint64_t start, end;
} ToolRange;

static inline bool tool_range_has(ToolRange range, uint64_t address)
{
    return address >= range.start && address < range.end;
}

/* The device's addresses. Registered memory lies outside them. Set by cuInit. */
typedef struct ToolSpace {
    uint64_t bias; /* real address = device address + bias */
    ToolRange all;
    ToolRange device;       /* what the program allocates on devices */
    ToolRange host_visible; /* pinned and managed memory, which is mapped at both addresses */
    ToolRange scratch;      /* blocks' shared and local memory */
} ToolSpace;

extern ToolSpace tool_space;

/* Where an allocation's address can be read and written, whatever the host's pages allow. */
static inline void *tool_real_address(uint64_t address)
{
    return (void *)(uintptr_t)(address +
                               (tool_range_has(tool_space.all, address) ? tool_space.bias : 0));
}

/* ---- What the driver tells a tool ---- */

/* A layer fills in what it wants from its NAME_wrap; the rest stays zero. */
typedef struct CpuTool {
    /* Kernels are assembled with these hooks; the checker's come from a fatbin's check PTX. */
    CubinHooks hooks;
    bool is_debugged; /* then code built with -G is used as it is */
    /* The table holds the driver's own services, which the tool's may keep and call. */
    void (*install_services)(CubinService *services[CUBIN_SERVICE_COUNT]);
    const ExecObserver *observer;

    /* Unused bytes after each allocation. With any, pinned and managed ones share no page. */
    size_t red_zone;
    /* On any thread, with no lock held. Variables, arrays and the kernels' heap are included. */
    void (*allocated)(const ToolAllocation *allocation);
    void (*freed)(const ToolAllocation *allocation);
    void (*module_loaded)(const ToolModule *module);
    /* The calling thread has just spent so long running the assembler, or waiting for it. */
    void (*compiled)(uint64_t ns);

    /* On the calling thread, for all work that is about to be queued, a graph's included. What it
     * returns is the work's note. */
    void *(*submitted)(const ToolStream *stream, const Work *work);
    /* In place of that, for work whose arguments the driver refuses. */
    void (*refused)(const Work *work);
    /* For work with a note, on the threads that run it. Events and allocations do not run. */
    void (*began)(void *note);
    void (*ended)(void *note);

    /* Before a context runs some blocks, once it has its launch and its code. */
    void (*equipped)(CubinContext *context);
    /* Around each block. If `block_began` is set, specialised code is called for one block at a
     * time. */
    void (*block_began)(CubinContext *context);
    void (*block_ended)(CubinContext *context);
    /* Each time that a block gives way because it polls. True ends the launch as a deadlock. */
    bool (*block_polled)(CubinContext *context);
    /* True if the tool has reported it, so that the driver need not. */
    bool (*faulted)(void *note, CubinDim block, bool is_deadlock);
    /* In the signal handler, for a fault in host code. True retries the access. */
    bool (*host_faulted)(void *address, void *machine_context);

    /* What heddle_library_place and heddle_library_mismatch call. */
    const char *(*library_place)(void);
    void (*library_mismatch)(const char *deed, const char *place, const char *other_deed,
                             const char *other_place);
} CpuTool;

extern CpuTool cpu_tool;

/* ---- What a tool may ask, on any thread. Each that finds something is false for a bad handle.
 * ---- */

bool tool_find_stream(CUstream handle, ToolStream *found);
/* The null stream of a context; for NULL, of the current one. */
bool tool_find_legacy_stream(CUcontext context, ToolStream *found);
bool tool_event_was_recorded(CUevent event);
/* The kernel that a launch names, or NULL. */
const CubinKernel *tool_find_kernel(const CUDA_KERNEL_NODE_PARAMS *params, ToolModule *module);
bool tool_find_allocation(CUdeviceptr address, ToolAllocation *found);
/* An array's rows lie `pitch` apart, and each slice has `rows` of them. */
bool tool_find_array(CUarray array, CUdeviceptr *address, size_t *pitch, size_t *rows);
/* Whether the bytes lie in one allocation, or in adjoining mappings. */
bool tool_memory_holds(CUdeviceptr address, size_t size);
/* Whether the caller is inside one of the program's host functions. */
bool tool_in_host_function(void);

/* ---- For a tool's services ---- */

/* False for another device's memory, if the running kernel's has no access to it. */
bool tool_can_reach(const CubinContext *context, CUdeviceptr address);
/* Ends the launch with an illegal or a misaligned address, blaming that lane of the calling warp.
 */
_Noreturn void tool_raise_fault(CubinContext *context, bool is_misaligned, uint32_t lane,
                                CUdeviceptr address);
