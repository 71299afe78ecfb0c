#include "driver/cpu/launch/fault.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/demangle.h"
#include "base/os/memory.h"
#include "base/os/processor.h"
#include "base/text.h"
#include "driver/cpu/launch/cluster.h"
#include "driver/cpu/launch/shared.h"
#include "driver/cpu/memory/peers.h"
#include "driver/report.h"
#include "driver/tool.h"
#include "format/cubin/place.h"
#include "kernel_rt/print.h"

enum { WIDEST_ACCESS = 32, NULL_PAGE = 4096, NEAR_BYTES = 1 << 30 };

#define AS_INFO(id, error, text) [FAULT_##id] = {error, text},
static const struct {
    CUresult error;
    const char *text;
} kinds[] = {FAULT_KINDS(AS_INFO)};

static Fault blame(const CubinContext *context, FaultKind kind, uint32_t lanes)
{
    return (Fault){.kind = kind,
                   .block = context->block_index,
                   .has_thread = lanes != 0,
                   .thread = context->warp * WARP_SIZE + (lanes ? trailing_zeros(lanes) : 0),
                   .lanes = lanes,
                   .site = lanes ? context->site : 0};
}

static Fault blame_address(const CubinContext *context, FaultKind kind, uint32_t lanes,
                           const uint64_t *addresses)
{
    Fault fault = blame(context, kind, lanes);
    fault.has_address = addresses && lanes;
    if (fault.has_address)
        fault.address = addresses[trailing_zeros(lanes)];
    return fault;
}

/* The kernel gets no chance to undo a change of the CPU's float mode. */
static _Noreturn void leave_kernel(BlockContext *block)
{
    float_mode_reset();
    siglongjmp(block->catcher.escape, 1);
}

static _Noreturn void escape(CubinContext *context, Fault fault)
{
    BlockContext *block = block_context_of(context);
    block->fault = fault;
    leave_kernel(block);
}

void fault_raise(CubinContext *context, FaultKind kind, uint32_t lanes, const uint64_t *addresses)
{
    escape(context, blame_address(context, kind, lanes, addresses));
}

void service_fault(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    static const FaultKind causes[] = {
        [CUBIN_FAULT_TRAP] = FAULT_TRAP,
        [CUBIN_FAULT_MISALIGNED] = FAULT_MISALIGNED,
        [CUBIN_FAULT_STACK_OVERFLOW] = FAULT_STACK_OVERFLOW,
        [CUBIN_FAULT_BAD_CALL] = FAULT_BAD_CALL,
        [CUBIN_FAULT_BAD_IMAGE] = FAULT_BAD_IMAGE,
        [CUBIN_FAULT_BAD_DESCRIPTOR] = FAULT_BAD_DESCRIPTOR,
        [CUBIN_FAULT_BAD_TENSOR_MAP] = FAULT_BAD_TENSOR_MAP,
        [CUBIN_FAULT_MISALIGNED_BOX] = FAULT_MISALIGNED_BOX,
        [CUBIN_FAULT_NEGATIVE_STORE] = FAULT_NEGATIVE_STORE,
        [CUBIN_FAULT_MISPLACED_MAP] = FAULT_MISPLACED_MAP,
        [CUBIN_FAULT_NEEDS_CLUSTER] = FAULT_NEEDS_CLUSTER,
        [CUBIN_FAULT_EXTRA_ARRIVAL] = FAULT_EXTRA_ARRIVAL,
        [CUBIN_FAULT_MISALIGNED_ROW] = FAULT_MISALIGNED_ROW,
    };
    bool has_address = values && imm != CUBIN_FAULT_TRAP && imm != CUBIN_FAULT_STACK_OVERFLOW;
    Fault fault = blame_address(context, causes[imm], mask, has_address ? values[0] : NULL);
    if (has_address && imm == CUBIN_FAULT_MISALIGNED_ROW)
        fault.alignment = (uint32_t)values[1][trailing_zeros(mask)];
    escape(context, fault);
}

static const char *string_at(uint64_t address)
{
    return memory_holds(address, 1) ? space_real(address) : "?";
}

void service_assert(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    enum { EXPRESSION, FILE_NAME, LINE, FUNCTION };
    BlockContext *block = block_context_of(context);
    unsigned lane = trailing_zeros(mask);
    block->fault = blame(context, FAULT_ASSERT, mask);
    block->fault.assertion.expression = string_at(values[EXPRESSION][lane]);
    block->fault.assertion.file = string_at(values[FILE_NAME][lane]);
    block->fault.assertion.line = (uint32_t)values[LINE][lane];
    block->fault.assertion.function = string_at(values[FUNCTION][lane]);
    leave_kernel(block);
}

static uint32_t lanes_at_fault(const CubinContext *context, const Catcher *catcher)
{
    uint32_t unmapped = 0, nearby = 0;
    FOR_EACH_LANE (lane, context->access_mask) {
        uint64_t real = context->access_addresses[lane];
        unmapped |= (uint32_t)!memory_is_mapped(real) << lane;
        nearby |= (uint32_t)(catcher->real_address - real < WIDEST_ACCESS) << lane;
    }
    return unmapped ? unmapped : nearby;
}

void fault_from_signal(BlockContext *block)
{
    const CubinContext *context = &block->context;
    uint32_t lanes = block->is_specialised || block->printed.lanes
                         ? 0
                         : lanes_at_fault(context, &block->catcher);
    uint64_t real =
        lanes ? context->access_addresses[trailing_zeros(lanes)] : block->catcher.real_address;
    block->fault = blame(context, FAULT_ADDRESS, lanes | block->printed.lanes);
    block->fault.has_address = lanes || block->catcher.has_address;
    block->fault.address = real - space.bias;
    if (cluster_lacks_block_at(block, real)) {
        block->fault.kind = FAULT_ABSENT_BLOCK;
        block->fault.has_address = false;
    } else if (shared_is_beyond(block, real)) {
        block->fault.kind = FAULT_SHARED_OVERRUN;
        block->fault.has_address = lanes != 0;
        block->fault.address = real - (uintptr_t)context->shared;
    }
}

static void explain_shared_overrun(Text *line, const Grid *grid, const Fault *fault)
{
    uint32_t static_bytes = grid->generic->shared_bytes;
    if (fault->has_address)
        text_printf(line, ": byte %" PRIu64,
                    fault->address - (grid->has_dynamic_shared ? static_bytes : 0));
    else
        text_puts(line, ": an access");
    if (!grid->has_dynamic_shared)
        text_printf(line,
                    " of shared memory is outside the block's shared arrays, which have %u bytes; "
                    "compare their lengths with the block's size",
                    static_bytes);
    else
        text_printf(
            line,
            " of extern __shared__ memory is beyond the %u bytes that the launch asked for; "
            "give its size in bytes as the third value in <<<grid, block, bytes>>>",
            grid->launch.dynamic_shared_bytes);
}

static bool is_out_of_reach(const Grid *grid, uint64_t address, Allocation *memory)
{
    return memory_find(address, memory) && memory_home(memory) &&
           memory_home(memory) != grid->context->device &&
           peers_access(memory, grid->context->device, grid->peers) !=
               CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

static void explain_address(Text *line, const Grid *grid, uint64_t address)
{
    Allocation near;
    if (address < NULL_PAGE)
        text_puts(line, " is a null pointer");
    else if (space_is_in(address, ZONE_SCRATCH))
        text_puts(line, " is outside the block's shared and local memory");
    else if (memory_find_near(address, &near) && address - near.range.start >= near.size &&
             address - near.range.start - near.size < NEAR_BYTES)
        text_printf(line, " is %" PRIu64 " bytes past the end of an allocation of %zu",
                    address - near.range.start - near.size, near.size);
    else if (memory_find(address, &near) && near.kind == MEMORY_REGISTERED)
        text_puts(line, " was registered with cudaHostRegisterReadOnly");
    else if (is_out_of_reach(grid, address, &near))
        text_printf(
            line, " is memory of device %d, and device %d has not been given that access by %s",
            near.device->ordinal, grid->context->device->ordinal, peers_granting_call(&near));
    else if (memory_is_mapped(address))
        text_puts(line, " is host memory; use cudaMalloc and cudaMemcpy, or cudaMallocManaged");
    else
        text_puts(line, " is in no allocation");
}

/* In the form that a GPU's have, which scripts look for. */
static void print_assertions(const Grid *grid, const Fault *fault)
{
    FOR_EACH_LANE (lane, fault->lanes) {
        CubinDim thread = dim_at(grid->launch.block, fault->thread / WARP_SIZE * WARP_SIZE + lane);
        fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                fault->assertion.file, fault->assertion.line, fault->assertion.function,
                fault->block.x, fault->block.y, fault->block.z, thread.x, thread.y, thread.z,
                fault->assertion.expression);
    }
}

static void describe(Arena *arena, const Grid *grid, const Fault *fault)
{
    Text line = {.arena = arena};
    text_printf(&line, "%s in %s", kinds[fault->kind].text,
                demangle(arena, grid->function->kernel->name));
    SourcePlace place = cubin_place(grid->function->module->cubin, fault->site);
    if (place.file)
        text_printf(&line, " at %s:%u", place.file, place.line);
    CubinDim thread = dim_at(grid->launch.block, fault->thread), block = fault->block;
    if (fault->has_thread)
        text_printf(&line, ", thread (%u,%u,%u)", thread.x, thread.y, thread.z);
    text_printf(&line, "%s block (%u,%u,%u)", fault->has_thread ? " of" : ",", block.x, block.y,
                block.z);
    if (fault->kind == FAULT_SHARED_OVERRUN)
        explain_shared_overrun(&line, grid, fault);
    else if (fault->has_address)
        text_printf(&line, ": 0x%" PRIx64, fault->address);
    if (fault->has_address && fault->kind == FAULT_ADDRESS)
        explain_address(&line, grid, fault->address);
    if (fault->kind == FAULT_MISALIGNED_ROW)
        text_printf(&line,
                    " starts a row of a matrix, which must be aligned to %u bytes; check the "
                    "pointer, and the padding of the rows",
                    fault->alignment);
    if (fault->kind == FAULT_STACK_OVERFLOW)
        text_puts(&line, ": raise cudaLimitStackSize with cudaDeviceSetLimit");
    if (fault->kind == FAULT_MISPLACED_MAP)
        text_puts(&line, "; declare the kernel's parameter as const __grid_constant__");
    if (fault->kind == FAULT_ABSENT_BLOCK)
        text_puts(&line, ": it has finished, or its rank is too high; a block that others still "
                         "use must end with cluster.sync()");
    if (fault->kind == FAULT_DEADLOCK)
        text_puts(&line, ": its threads wait for each other; 'heddle check' says where");
    driver_say("%s", text_string(&line));
}

static void say(const Grid *grid, const Fault *fault)
{
    static _Thread_local Arena arena; /* a jump leaves the values of local variables unknown */
    jmp_buf exhausted;
    arena = (Arena){.exhausted = &exhausted};
    if (setjmp(exhausted))
        driver_say("%s in %s", kinds[fault->kind].text, grid->function->kernel->name);
    else
        describe(&arena, grid, fault);
    arena_free(&arena);
}

void fault_report(Grid *grid, const Fault *fault)
{
    /* Whoever sees the error may end the process, so it is set last. */
    static Lock lock;
    lock_acquire(&lock);
    if (!grid->context->error) {
        print_flush();
        if (fault->kind == FAULT_ASSERT)
            print_assertions(grid, fault);
        if (!cpu_tool.faulted ||
            !cpu_tool.faulted(grid->op.note, fault->block, fault->kind == FAULT_DEADLOCK))
            say(grid, fault);
        context_fail(grid->context, kinds[fault->kind].error);
    }
    lock_release(&lock);
    signals_interrupt(grid->context);
}
