#include "assembler/codegen/schedule.h"

#include <string.h>

#include "assembler/codegen/lines.h"
#include "assembler/codegen/region.h"
#include "assembler/codegen/streaming.h"
#include "assembler/codegen/versions.h"
#include "assembler/ir/cfg.h"

enum { VERSION_BUDGET = 1500, NARROWEST_NATIVE_VECTOR = 8 };

static void begin_kernel_function(Emitter *e, const char *name, LLVMTypeRef *params, unsigned count)
{
    begin_function(e, name, params, count);
    lines_begin_function(e, name, e->kernel->fn->site);
}

static Ref frame_of_group(const Emitter *e, Ref group)
{
    Ref frames = load_constant(e, e->pointer, e->context, offsetof(CubinContext, frames));
    return offset_by(e, frames,
                     binary_imm(e, LLVMMul, resize(e, group, 64, false), e->kernel->frame_bytes));
}

static size_t axis_offset(size_t dim, unsigned axis)
{
    return dim + axis * sizeof(uint32_t);
}

static void begin_region_function(Emitter *e, const IrBlock *head, LLVMTypeRef *params,
                                  unsigned count)
{
    begin_kernel_function(e, arena_printf(e->arena, "%s.%u", e->kernel->fn->name, head->id), params,
                          count);
    for (unsigned axis = 0; axis < 3; axis++)
        e->block_index[axis] = load_constant(
            e, e->i32, e->context, axis_offset(offsetof(CubinContext, block_index), axis));
}

/* ---- The independent schedule: a function for each region ---- */

static Ref emit_independent_region(Emitter *e, const IrBlock *head)
{
    begin_region_function(e, head, (LLVMTypeRef[]){e->pointer, e->i32}, 2);
    Ref warp = load_constant(e, e->i32, e->context, offsetof(CubinContext, warp));
    e->first_thread = binary_imm(e, LLVMMul, warp, WARP_SIZE);
    e->frame = frame_of_group(e, warp);
    emit_region(e, head, LLVMGetParam(e->function, 1));
    LLVMBuildRetVoid(e->builder);
    return e->function;
}

/* ---- The lockstep schedule: one function that runs blocks ---- */

typedef struct CoarseBlock {
    Ref first_x, size;
    Ref threads, groups; /* of a block */
    Ref *functions;      /* by region number; NULL if the regions are inline */
} CoarseBlock;

/* Runs at least once. */
typedef struct Counter {
    Ref cell, value, limit;
    Label top;
} Counter;

static Counter begin_counting(const Emitter *e, Ref limit, const char *name)
{
    Counter counter = {NULL, const_i32(e, 0), limit, NULL};
    if (limit == const_i32(e, 1))
        return counter;
    counter.cell = new_cell(e, e->i32);
    counter.top = new_label(e, name);
    write_cell(e, counter.cell, counter.value);
    end_if(e, counter.top);
    counter.value = read_cell(e, counter.cell);
    return counter;
}

static void end_counting(const Emitter *e, const Counter *counter)
{
    if (!counter->top)
        return;
    Label end = new_label(e, "end");
    Ref next = LLVMBuildNSWAdd(e->builder, counter->value, const_i32(e, 1), "");
    write_cell(e, counter->cell, next);
    LLVMBuildCondBr(e->builder, compare(e, LLVMIntULT, next, counter->limit), counter->top, end);
    place_label(e, end);
}

/* A bit for each thread of the group that the block has. */
static Ref existing_threads(const Emitter *e, const CoarseBlock *coarse)
{
    uint32_t lanes = e->geometry->lanes,
             version_end = (e->version.first + e->version.count) * lanes;
    Ref all = LLVMConstAllOnes(int_type(e, lanes));
    if (vect_is_specialised(e->kernel) && vect_block_threads(e->kernel) >= version_end)
        return all;
    Ref beyond =
        binary(e, LLVMSub, binary_imm(e, LLVMAdd, e->first_thread, lanes), coarse->threads);
    Ref missing =
        choose(e, compare(e, LLVMIntSGT, beyond, const_i32(e, 0)), beyond, const_i32(e, 0));
    return binary(e, LLVMLShr, all, resize(e, missing, lanes, false));
}

static void emit_for_group(Emitter *e, const CoarseBlock *coarse, const IrBlock *head)
{
    if (!has_pending_mask(e, head)) {
        emit_region(e, head, existing_threads(e, coarse));
        return;
    }
    Ref place = pending_mask(e, head),
        bits = load(e, int_type(e, e->geometry->lanes), place, MEMORY_OURS);
    Label end = begin_if(e, compare(e, LLVMIntNE, bits, const_like(bits, 0)), "pending");
    store(e, const_like(bits, 0), place, MEMORY_OURS);
    emit_region(e, head, bits);
    end_if(e, end);
}

/* For one block of the coarse block; or, given no block, for each in turn inside the loop over
 * groups. */
static void emit_for_version(Emitter *e, const CoarseBlock *coarse, const IrBlock *head, Ref block)
{
    Counter groups = begin_counting(
        e, vect_is_specialised(e->kernel) ? const_i32(e, e->version.count) : coarse->groups,
        "groups");
    Counter blocks = begin_counting(e, block ? const_i32(e, 1) : coarse->size, "blocks");
    Ref group = binary_imm(e, LLVMAdd, groups.value, e->version.first);
    block = block ? block : blocks.value;
    e->first_thread =
        LLVMBuildNSWMul(e->builder, group, const_i32(e, e->geometry->lanes), "thread");
    e->sub_block = block;
    e->block_index[0] = binary(e, LLVMAdd, coarse->first_x, block);
    e->frame =
        frame_of_group(e, binary(e, LLVMAdd, binary(e, LLVMMul, block, coarse->groups), group));
    emit_for_group(e, coarse, head);
    end_counting(e, &blocks);
    end_counting(e, &groups);
}

static void emit_for_coarse_block(Emitter *e, const CoarseBlock *coarse, const IrBlock *head)
{
    /* The first group may overwrite these before the last has begun. */
    IR_FOR_EACH_PHI (phi, head) {
        const SpillSlot *slot = e->kernel->values[phi->id].incoming;
        if (slot->home == HOME_COARSE_BLOCK) {
            e->coarse_phis[phi->id] = ARENA_NEW(e->arena, Value);
            *e->coarse_phis[phi->id] = read_slot(e, slot);
        }
    }
    WarpVersion versions[MOST_WARP_VERSIONS];
    uint32_t version_count = divide_into_versions(e, head, versions);
    /* A block of several rows is a tile, whose rows continue in the next block. */
    bool blocks_inside = e->kernel->options.block.x < vect_block_threads(e->kernel);
    Counter blocks = begin_counting(e, blocks_inside ? const_i32(e, 1) : coarse->size, "blocks");
    for (uint32_t i = 0; i < version_count; i++) {
        e->version = versions[i];
        emit_for_version(e, coarse, head, blocks_inside ? NULL : blocks.value);
    }
    end_counting(e, &blocks);
}

static Ref is_awaited(Emitter *e, const IrBlock *head)
{
    return head->id ? load(e, e->i1, arrival_flag(e, head), MEMORY_OURS) : LLVMConstAllOnes(e->i1);
}

/* Emits the regions from `*next` on that lie before block `end`. */
static void emit_regions(Emitter *e, const CoarseBlock *coarse, uint32_t *next, uint32_t end)
{
    const IrBlocks *regions = &e->kernel->regions;
    while (*next < regions->count && regions->items[*next]->id < end) {
        const IrBlock *head = regions->items[(*next)++];
        Label top = new_label(e, arena_printf(e->arena, "region%u", head->id)),
              done = new_label(e, "end");
        LLVMBuildCondBr(e->builder, is_awaited(e, head), top, done);
        place_label(e, top);
        write_cell(e, arrival_flag(e, head), LLVMConstNull(e->i1));
        if (coarse->functions)
            call(e, coarse->functions[*next - 1],
                 (Ref[]){e->context, e->region_flags, coarse->size}, 3);
        else
            emit_for_coarse_block(e, coarse, head);
        if (ir_is_header(head)) {
            emit_regions(e, coarse, next, head->loop->last + 1);
            LLVMBuildCondBr(e->builder, is_awaited(e, head), top, done);
        } else {
            jump_to(e, done);
        }
        place_label(e, done);
    }
}

/* Whoever takes a pending mask clears it, so they need clearing only once. */
static void clear_pending_masks(Emitter *e, const CoarseBlock *coarse)
{
    Counter group =
        begin_counting(e, binary_imm(e, LLVMMul, coarse->groups, e->geometry->coarsening), "clear");
    e->frame = frame_of_group(e, group.value);
    VEC_FOR_EACH (head, &e->kernel->regions)
        if (has_pending_mask(e, *head))
            store(e, LLVMConstNull(int_type(e, e->geometry->lanes)), pending_mask(e, *head),
                  MEMORY_OURS);
    end_counting(e, &group);
}

static CoarseBlock describe_blocks(const Emitter *e)
{
    Ref threads = const_i32(e, vect_is_specialised(e->kernel) ? vect_block_threads(e->kernel) : 1);
    for (unsigned axis = 0; axis < 3 && !vect_is_specialised(e->kernel); axis++)
        threads = binary(
            e, LLVMMul, threads,
            load_constant(e, e->i32, e->launch, axis_offset(offsetof(CubinLaunch, block), axis)));
    Ref groups = binary_imm(e, LLVMUDiv, binary_imm(e, LLVMAdd, threads, e->geometry->lanes - 1),
                            e->geometry->lanes);
    return (CoarseBlock){.threads = threads, .groups = groups};
}

static Ref emit_lockstep_region(Emitter *e, const IrBlock *head)
{
    begin_region_function(e, head, (LLVMTypeRef[]){e->pointer, e->pointer, e->i32}, 3);
    CoarseBlock coarse = describe_blocks(e);
    e->region_flags = LLVMGetParam(e->function, 1);
    coarse.first_x = e->block_index[0];
    coarse.size = e->geometry->coarsening > 1 ? LLVMGetParam(e->function, 2) : const_i32(e, 1);
    emit_for_coarse_block(e, &coarse, head);
    LLVMBuildRetVoid(e->builder);
    return e->function;
}

static Ref emit_run_blocks(Emitter *e, Ref *functions)
{
    begin_kernel_function(e, e->kernel->fn->name, (LLVMTypeRef[]){e->pointer, e->i64, e->i64}, 3);
    CoarseBlock coarse = describe_blocks(e);
    coarse.functions = functions;
    if (functions) {
        e->region_flags = stack_memory(e, e->kernel->regions.count);
        VEC_FOR_EACH (head, &e->kernel->regions)
            write_cell(e, arrival_flag(e, *head), LLVMConstNull(e->i1));
    }
    Ref grid[3], cells[3], rest = LLVMGetParam(e->function, 1), left_cell = new_cell(e, e->i64);
    for (unsigned axis = 0; axis < 3; axis++) {
        grid[axis] =
            load_constant(e, e->i32, e->launch, axis_offset(offsetof(CubinLaunch, grid), axis));
        cells[axis] = new_cell(e, e->i32);
        Ref extent = resize(e, grid[axis], 64, false);
        write_cell(e, cells[axis],
                   resize(e, axis < 2 ? binary(e, LLVMURem, rest, extent) : rest, 32, false));
        rest = binary(e, LLVMUDiv, rest, extent);
    }
    write_cell(e, left_cell, LLVMGetParam(e->function, 2));
    clear_pending_masks(e, &coarse);

    Label top = new_label(e, "blocks");
    end_if(e, top);
    Ref left = read_cell(e, left_cell), index[3];
    Label end = begin_if(e, compare(e, LLVMIntNE, left, const_i64(e, 0)), "coarse block");
    for (unsigned axis = 0; axis < 3; axis++) {
        index[axis] = e->block_index[axis] = read_cell(e, cells[axis]);
        LLVMSetVolatile(
            store(e, index[axis],
                  field(e, e->context, axis_offset(offsetof(CubinContext, block_index), axis)),
                  MEMORY_OURS),
            true);
    }
    coarse.first_x = index[0];
    coarse.size = const_i32(e, 1);
    if (e->geometry->coarsening > 1) {
        Ref most = resize(e,
                          simple_intrinsic(e, "llvm.umin",
                                           (Ref[]){left, const_i64(e, e->geometry->coarsening)}, 2),
                          32, false);
        coarse.size = simple_intrinsic(e, "llvm.umin",
                                       (Ref[]){most, binary(e, LLVMSub, grid[0], index[0])}, 2);
    }
    uint32_t next = 0;
    emit_regions(e, &coarse, &next, UINT32_MAX);

    write_cell(e, left_cell, binary(e, LLVMSub, left, resize(e, coarse.size, 64, false)));
    Ref carry = coarse.size;
    for (unsigned axis = 0; axis < 3; axis++) {
        Ref moved = binary(e, LLVMAdd, index[axis], carry),
            wraps = compare(e, LLVMIntEQ, moved, grid[axis]);
        write_cell(e, cells[axis], choose(e, wraps, const_i32(e, 0), moved));
        carry = resize(e, wraps, 32, false);
    }
    jump_to(e, top);
    place_label(e, end);
    if (streaming_suits_kernel(e))
        streaming_finish(e);
    LLVMBuildRetVoid(e->builder);
    return e->function;
}

KernelCode emit_kernel(Emitter *e, const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    e->kernel = kernel;
    e->geometry = &kernel->geometry;
    /* Generic code is assembled for every kernel, so it is kept small: LLVM splits its vectors. */
    e->native_lanes = vect_is_specialised(kernel)
                          ? max_u32(kernel->options.vector_lanes, NARROWEST_NATIVE_VECTOR)
                          : WARP_SIZE;
    e->native_vectors = kernel->geometry.lanes / e->native_lanes;
    e->version_budget = vect_is_specialised(kernel) ? VERSION_BUDGET : 0;
    e->values = ARENA_ARRAY(e->arena, Value *, fn->inst_count);
    e->coarse_phis = ARENA_ARRAY(e->arena, Value *, fn->inst_count);
    e->explained = ARENA_ARRAY(e->arena, bool, fn->inst_count);
    e->gathered = ARENA_ARRAY(e->arena, Value *, fn->inst_count);
    e->slot_cells = ARENA_ARRAY(e->arena, Ref *, kernel->slot_count);
    e->arrivals = ARENA_ARRAY(e->arena, Ref *, fn->blocks.count);
    e->direct_masks = ARENA_ARRAY(e->arena, Value *, fn->blocks.count);
    e->version = every_group(e);
    prepare_regions(e);
    e->region_flags = NULL;
    Ref *functions =
        kernel->has_region_functions ? ARENA_ARRAY(e->arena, Ref, kernel->regions.count) : NULL;
    for (uint32_t i = 0; functions && i < kernel->regions.count; i++) {
        const IrBlock *head = kernel->regions.items[i];
        functions[i] = kernel->is_independent ? emit_independent_region(e, head)
                                              : emit_lockstep_region(e, head);
    }
    return kernel->is_independent ? (KernelCode){.regions = functions}
                                  : (KernelCode){.run_blocks = emit_run_blocks(e, functions)};
}
