/* What the checker and the profiler can see of the CPU driver, beyond the calls that pass through
 * the table. A layer fills in what it wants from its NAME_wrap; the rest stays zero. */
#pragma once

#include "driver/cpu/launch/fault.h"
#include "driver/cpu/launch/grid.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/stream.h"
#include "format/cubin/services.h"
#include "kernel_rt/block.h"

typedef struct CpuTool {
    /* Kernels are assembled with these hooks; the checker's come from a fatbin's check PTX. */
    CubinHooks hooks;
    bool is_debugged; /* then code built with -G is used as it is */
    void (*install_services)(CubinService *services[CUBIN_SERVICE_COUNT]);
    const ExecObserver *observer;

    /* Unused bytes after each allocation. With any, pinned and managed ones share no page. */
    size_t red_zone;
    /* On any thread, with no lock held. Variables, arrays and the kernels' heap are included. */
    void (*allocated)(const Allocation *allocation);
    void (*freed)(const Allocation *allocation);
    void (*module_loaded)(const Module *module);

    /* On the calling thread, for all work that is about to be queued, a graph's included. What it
     * returns is the operation's note. */
    void *(*submitted)(const Stream *stream, const Work *work);
    /* For work with a note, on the threads that run it. Events and allocations do not run. */
    void (*began)(void *note);
    void (*ended)(void *note);

    /* Before a block context runs some blocks, once it has its grid and its code. */
    void (*equipped)(BlockContext *block);
    /* Around each block. Setting `block_began` makes blocks run one at a time on each worker. */
    void (*block_began)(Grid *grid, CubinContext *context);
    void (*block_ended)(Grid *grid, CubinContext *context);
    /* Each time that a block gives way because it polls. True ends the launch as a deadlock. */
    bool (*block_polled)(Grid *grid, ExecBlock *block);
    /* True if the tool has reported it, so that the driver need not. */
    bool (*faulted)(Grid *grid, const Fault *fault);
    /* In the signal handler, for a fault in host code. True retries the access. */
    bool (*host_faulted)(void *address, void *machine_context);
} CpuTool;

extern CpuTool cpu_tool;
