#include "driver/cpu/module/code.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/os/machine.h"
#include "driver/cpu/core/settings.h"
#include "driver/cpu/sched/signals.h"
#include "driver/tool.h"
#include "ptx/selection.h"

enum {
    NS_WORTH_ASSEMBLING = 3000000,
    /* A long kernel must first have used a good part of what assembling it will. */
    NS_FOR_LONG_PTX = 100000000,
    NS_FOR_EACH_PTX_BYTE = 1500,
    LONGEST_SHORT_PTX = 16 << 10,
    /* A kernel that is launched again is likely to go on, so its launch waits for the assembler:
     * but only for so many times what the kernel has cost, and fewer once the wait is long. */
    PATIENCE = 25,
    LONG_WAIT_NS = 2000000000,
    LATER_PATIENCE = 4,
    FAMILIAR_GRIDS = 256,
};

static _Atomic uint32_t assemblers_running;

static void settle(Code *code)
{
    code->state = CODE_SETTLED;
    futex_wake(&code->state, INT32_MAX);
}

/* A failure leaves generic code, which does the same. */
static void seek(Code *code, CodeSource farthest)
{
    const CubinKernel *kernel;
    char *complaint;
    CUresult status = module_find_code(code->function, code->block, farthest, &kernel, &complaint);
    if (complaint && settings.specialize == SPECIALIZE_ALWAYS)
        fputs(complaint, stderr);
    free(complaint);
    if (status == CUDA_SUCCESS)
        code->specialised = kernel;
    if (status == CUDA_SUCCESS || farthest == CODE_ASSEMBLED)
        settle(code);
}

/* The thread releases the module. */
static bool start_for(Code *code, void *(*run)(void *))
{
    Module *module = code->function->module;
    handle_retain(module);
    bool started = thread_start("heddle-as", run, code) == 0;
    if (!started)
        handle_release(module);
    return started;
}

static void *assemble(void *argument)
{
    Code *code = argument;
    seek(code, CODE_ASSEMBLED);
    assemblers_running--;
    handle_release(code->function->module);
    return NULL;
}

/* This searches the PTX, so it waits until the kernel has used NS_WORTH_ASSEMBLING. */
static uint64_t ns_worth_assembling(Code *code)
{
    const Function *function = code->function;
    if (!code->worth_ns) {
        size_t bytes = ptx_kernel_bytes(function->module->ptx.data ?: "", function->kernel->name);
        uint64_t for_size =
            bytes > LONGEST_SHORT_PTX ? NS_FOR_LONG_PTX + bytes * NS_FOR_EACH_PTX_BYTE : 0;
        code->worth_ns = NS_WORTH_ASSEMBLING + for_size;
    }
    return code->worth_ns;
}

/* On a busy machine a batch takes far longer than the time that it uses. */
static bool is_worth_assembling(Code *code, uint64_t used_ns)
{
    if (used_ns < NS_WORTH_ASSEMBLING || used_ns < ns_worth_assembling(code))
        return false;
    uint64_t process_ns = (uint64_t)clock() * (1000000000 / CLOCKS_PER_SEC);
    return process_ns >= ns_worth_assembling(code) - NS_WORTH_ASSEMBLING;
}

void code_charge(Code *code, uint64_t ns)
{
    uint32_t state = code->state;
    if (state == CODE_SETTLED)
        return;
    uint64_t used = code->generic_ns += ns;
    if (state == CODE_ASSEMBLING || assemblers_running >= settings.cores ||
        !is_worth_assembling(code, used))
        return;
    if (!atomic_compare_exchange_strong(&code->state, &state, CODE_ASSEMBLING))
        return;
    assemblers_running++;
    if (start_for(code, assemble))
        return;
    assemblers_running--;
    settle(code);
}

static void *time_grid(void *argument)
{
    Code *code = argument;
    uint64_t timed = code->timed_grid;
    sleep_ns(NS_WORTH_ASSEMBLING);
    if (code->grids_ended < timed)
        sleep_ns(ns_worth_assembling(code) - NS_WORTH_ASSEMBLING);
    if (code->grids_ended < timed)
        code_charge(code, ns_worth_assembling(code));
    handle_release(code->function->module);
    return NULL;
}

/* Workers charge between batches, and a grid's first may last as long as the program. A thread
 * costs more than a small launch, so ever fewer grids are timed. */
void code_begin_grid(Code *code)
{
    if (code->state != CODE_UNSOUGHT)
        return;
    uint64_t number = code->grids_ended + 1;
    if (is_power_of_two(number) && atomic_exchange(&code->timed_grid, number) != number)
        start_for(code, time_grid);
}

void code_end_grid(Code *code, uint64_t block_ns)
{
    atomic_store_explicit(&code->block_ns, block_ns + 1, memory_order_relaxed);
    if (code->state == CODE_UNSOUGHT || !code_is_familiar(code))
        code->grids_ended++;
}

bool code_is_familiar(const Code *code)
{
    return code->grids_ended >= FAMILIAR_GRIDS;
}

static void wait_for_assembler(Code *code)
{
    uint64_t cost = code->generic_ns;
    uint64_t allowed = min_u64(cost * PATIENCE, LONG_WAIT_NS + cost * LATER_PATIENCE);
    for (uint64_t waited; code->state == CODE_ASSEMBLING && (waited = code->waited_ns) < allowed;) {
        uint64_t start = monotonic_ns();
        futex_wait(&code->state, CODE_ASSEMBLING, allowed - waited);
        uint64_t ns = monotonic_ns() - start;
        code->waited_ns += ns;
        if (cpu_tool.compiled)
            cpu_tool.compiled(ns);
    }
}

static CUresult prepare_generic(Function *function)
{
    if (function->is_refused)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    const CubinKernel *kernel;
    char *complaint;
    CUresult status =
        module_find_code(function, (CubinDim){0}, CODE_ASSEMBLED, &kernel, &complaint);
    if (complaint)
        fputs(complaint, stderr);
    free(complaint);
    if (status == CUDA_SUCCESS)
        function->generic = kernel;
    function->is_refused = status == CUDA_ERROR_NO_BINARY_FOR_GPU;
    return status;
}

/* Two threads may each add one for a shape, and then the newer is used. */
static Code *add_record(Function *function, CubinDim block)
{
    Code *code = malloc(sizeof *code);
    if (!code)
        return NULL;
    *code = (Code){function, block, .next = function->codes};
    /* Debuggers need to know where each thread is. */
    if (settings.specialize == SPECIALIZE_NEVER ||
        (function->module->ptx.debug && machine_has_debugger()))
        code->state = CODE_SETTLED;
    else
        seek(code, settings.specialize == SPECIALIZE_ALWAYS ? CODE_ASSEMBLED : CODE_CACHED);
    while (!atomic_compare_exchange_weak(&function->codes, &code->next, code))
        continue;
    return code;
}

/* A shuffled schedule is there to show races, and a tool counts threads. */
static CubinDim without_copies(const CubinKernel *kernel, CubinDim block)
{
    uint32_t flags = settings.shuffle || cpu_tool.hooks ? 0 : kernel->flags;
    return (CubinDim){block.x, flags & CUBIN_KERNEL_IGNORES_Y ? 1 : block.y,
                      flags & CUBIN_KERNEL_IGNORES_Z ? 1 : block.z};
}

CUresult code_prepare(Function *function, CubinDim block, Code **result)
{
    CUresult status = function->generic ? CUDA_SUCCESS : prepare_generic(function);
    if (status)
        return status;
    block = without_copies(function->generic, block);
    Code *code = function->codes;
    while (code && memcmp(&code->block, &block, sizeof block) != 0)
        code = code->next;
    if (!code) {
        if (!(code = add_record(function, block)))
            return CUDA_ERROR_OUT_OF_MEMORY;
        signals_install();
    }
    if (code->state == CODE_ASSEMBLING)
        wait_for_assembler(code);
    *result = code;
    return CUDA_SUCCESS;
}
