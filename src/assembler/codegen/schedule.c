#include "assembler/codegen/schedule.h"

#include "assembler/codegen/control.h"
#include "assembler/codegen/fallback.h"
#include "assembler/codegen/lines.h"
#include "assembler/codegen/tiles.h"

static void begin_kernel_function(Emitter *e, const char *name, LLVMTypeRef *params, unsigned count)
{
    begin_function(e, name, params, count);
    lines_begin_function(e, name, e->kernel->plan->fn->site);
    /* So that LLVM folds no arithmetic on a subnormal constant. */
    if (e->kernel->plan->zeroes_subnormals)
        LLVMAddTargetDependentFunctionAttr(e->fn.self, "denormal-fp-math", "dynamic,dynamic");
}

/* What C is to call. LLVM would move arithmetic across a change of mode in the same function. */
static Ref entry_point(Emitter *e, Ref function)
{
    enum { MOST_PARAMS = 3, OPERANDS_ARE_ZERO = 0x40, FLUSHES_RESULTS = 0x8000 /* in MXCSR */ };
    if (!e->kernel->plan->zeroes_subnormals)
        return function;
    LLVMTypeRef types[MOST_PARAMS];
    Ref args[MOST_PARAMS];
    unsigned count = LLVMCountParams(function);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), types);
    add_attribute(e, function, "noinline");
    begin_function(e, "zeroing.subnormals", types, count);
    LLVMGetParams(e->fn.self, args);
    Ref saved = new_cell(e, e->i32), wanted = new_cell(e, e->i32);
    intrinsic(e, "llvm.x86.sse.stmxcsr", NULL, 0, &saved, 1);
    write_cell(e, wanted,
               binary_imm(e, LLVMOr, read_cell(e, saved), OPERANDS_ARE_ZERO | FLUSHES_RESULTS));
    intrinsic(e, "llvm.x86.sse.ldmxcsr", NULL, 0, &wanted, 1);
    call(e, function, args, count);
    intrinsic(e, "llvm.x86.sse.ldmxcsr", NULL, 0, &saved, 1);
    LLVMBuildRetVoid(e->builder);
    return e->fn.self;
}

static Ref frame_of_group(const Emitter *e, Ref group)
{
    Ref frames = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, frames));
    uint32_t warps = e->geometry->threads / WARP_SIZE;
    return offset_by(e, field(e, frames, (size_t)warps * e->kernel->plan->fallback_frame_bytes),
                     binary_imm(e, LLVMMul, resize(e, group, 64, false), e->kernel->frame_bytes));
}

static size_t axis_offset(size_t dim, unsigned axis)
{
    return dim + axis * sizeof(uint32_t);
}

static Ref read_dim(const Emitter *e, Ref record, size_t dim, unsigned axis)
{
    return load_constant(e, e->i32, record, axis_offset(dim, axis));
}

/* ---- Loops over the blocks of a coarse block, and the groups of a block ---- */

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

static Ref threads_in_block(const Emitter *e)
{
    if (vect_is_specialised(e->kernel->plan))
        return const_i32(e, vect_block_threads(e->kernel->plan));
    Ref threads = read_dim(e, e->fn.launch, offsetof(CubinLaunch, block), 0);
    for (unsigned axis = 1; axis < 3; axis++)
        threads = binary(e, LLVMMul, threads,
                         read_dim(e, e->fn.launch, offsetof(CubinLaunch, block), axis));
    return threads;
}

static Ref groups_in_block(const Emitter *e)
{
    uint32_t lanes = e->geometry->lanes;
    return binary_imm(e, LLVMUDiv, binary_imm(e, LLVMAdd, threads_in_block(e), lanes - 1), lanes);
}

Ref existing_threads(const Emitter *e)
{
    uint32_t lanes = e->geometry->lanes;
    Ref end = binary_imm(e, LLVMAdd, e->at.first_thread, lanes), none = const_i32(e, 0);
    Ref beyond = binary(e, LLVMSub, end, threads_in_block(e));
    Ref missing = choose(e, compare(e, LLVMIntSGT, beyond, none), beyond, none);
    return binary(e, LLVMLShr, LLVMConstAllOnes(int_type(e, lanes)),
                  resize(e, missing, lanes, false));
}

/* The two loops nest either way, and the inner one finds the frame. */
static void emit_counted_body(Emitter *e, const VirInst *loop, const Counter *counter)
{
    Position *at = &e->at;
    if (at->sub_block && at->group) {
        Ref earlier = binary(e, LLVMMul, at->sub_block, groups_in_block(e));
        at->frame = frame_of_group(e, binary(e, LLVMAdd, earlier, at->group));
    }
    emit_body(e, &loop->bodies[0]);
    end_counting(e, counter);
}

void emit_for_blocks(Emitter *e, const VirInst *inst)
{
    Position outside = e->at;
    Counter counter = begin_counting(e, outside.block_count, "blocks");
    e->at.sub_block = counter.value;
    e->at.block_index[0] = binary(e, LLVMAdd, outside.first_block, counter.value);
    emit_counted_body(e, inst, &counter);
    e->at = outside;
}

void emit_for_groups(Emitter *e, const VirInst *inst)
{
    Position outside = e->at;
    Counter counter =
        begin_counting(e, inst->count ? const_i32(e, inst->count) : groups_in_block(e), "groups");
    e->at.group = binary_imm(e, LLVMAdd, counter.value, inst->imm);
    e->at.first_thread =
        LLVMBuildNSWMul(e->builder, e->at.group, const_i32(e, e->geometry->lanes), "thread");
    emit_counted_body(e, inst, &counter);
    e->at = outside;
}

/* ---- A function for each region ---- */

static void begin_region_function(Emitter *e, const VirBlock *head, LLVMTypeRef *params,
                                  unsigned count)
{
    const char *name = arena_printf(e->arena, "%s.%u", e->kernel->plan->fn->name, head->number);
    begin_kernel_function(e, name, params, count);
    for (unsigned axis = 0; axis < 3; axis++)
        e->at.block_index[axis] =
            read_dim(e, e->fn.context, offsetof(CubinContext, block_index), axis);
}

/* Its second parameter is the mask that ENTER gives. */
static void begin_independent_region(Emitter *e, const VirBlock *head)
{
    begin_region_function(e, head, (LLVMTypeRef[]){e->pointer, e->i32}, 2);
    Ref warp = load_constant(e, e->i32, e->fn.context, offsetof(CubinContext, warp));
    e->at.first_thread = binary_imm(e, LLVMMul, warp, WARP_SIZE);
    e->at.frame = frame_of_group(e, warp);
}

static void begin_lockstep_region(Emitter *e, const VirBlock *head)
{
    begin_region_function(e, head, (LLVMTypeRef[]){e->pointer, e->pointer, e->i32}, 3);
    e->fn.region_flags = LLVMGetParam(e->fn.self, 1);
    e->at.first_block = e->at.block_index[0];
    e->at.block_count = e->geometry->coarsening > 1 ? LLVMGetParam(e->fn.self, 2) : const_i32(e, 1);
}

/* Fills in `functions`, by region number. */
static void emit_region_functions(Emitter *e, const VirBody *regions, Ref *functions)
{
    for (const VirInst *region = regions->first; region; region = region->next) {
        const VirBlock *head = region->blocks[0];
        if (head->kind == VIR_REGION_INDEPENDENT)
            begin_independent_region(e, head);
        else
            begin_lockstep_region(e, head);
        emit_body(e, &region->bodies[0]);
        LLVMBuildRetVoid(e->builder);
        functions[head->number] =
            head->kind == VIR_REGION_INDEPENDENT ? entry_point(e, e->fn.self) : e->fn.self;
        emit_region_functions(e, &region->bodies[1], functions);
    }
}

/* ---- The lockstep schedule: one function that runs blocks ---- */

static Ref is_awaited(Emitter *e, const VirBlock *head)
{
    return !head->is_entry ? load(e, e->i1, arrival_flag(e, head), MEMORY_OURS)
                           : LLVMConstAllOnes(e->i1);
}

/* `functions` is NULL if the regions are inline. */
static void run_regions(Emitter *e, const VirBody *regions, const Ref *functions)
{
    for (const VirInst *region = regions->first; region; region = region->next) {
        const VirBlock *head = region->blocks[0];
        Label top = new_label(e, arena_printf(e->arena, "region.%s", head->name)),
              done = new_label(e, "end");
        LLVMBuildCondBr(e->builder, is_awaited(e, head), top, done);
        place_label(e, top);
        write_cell(e, arrival_flag(e, head), LLVMConstNull(e->i1));
        note_leavers_before_region(e);
        if (functions)
            call(e, functions[head->number],
                 (Ref[]){e->fn.context, e->fn.region_flags, e->at.block_count}, 3);
        else
            emit_body(e, &region->bodies[0]);
        run_regions(e, &region->bodies[1], functions);
        if (region->flags & VIR_REPEATS)
            LLVMBuildCondBr(e->builder, is_awaited(e, head), top, done);
        else
            jump_to(e, done);
        place_label(e, done);
    }
}

/* Whoever takes a pending mask clears it, so they need clearing only once. */
static void clear_pending_masks(Emitter *e)
{
    Counter group = begin_counting(
        e, binary_imm(e, LLVMMul, groups_in_block(e), e->geometry->coarsening), "clear");
    Ref frame = frame_of_group(e, group.value),
        empty = LLVMConstNull(int_type(e, e->geometry->lanes));
    VEC_FOR_EACH (head, &e->kernel->regions)
        if ((*head)->kind == VIR_REGION_PENDING)
            store(e, empty, field(e, frame, (*head)->offset), MEMORY_OURS);
    end_counting(e, &group);
}

/* The blocks that a call is to run, which are consecutive in the grid. */
typedef struct Batch {
    Ref grid[3];
    Ref index[3], left; /* cells */
} Batch;

static Batch begin_batch(const Emitter *e)
{
    Batch batch = {.left = new_cell(e, e->i64)};
    Ref rest = LLVMGetParam(e->fn.self, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        batch.grid[axis] = read_dim(e, e->fn.launch, offsetof(CubinLaunch, grid), axis);
        batch.index[axis] = new_cell(e, e->i32);
        Ref extent = resize(e, batch.grid[axis], 64, false);
        write_cell(e, batch.index[axis],
                   resize(e, axis < 2 ? binary(e, LLVMURem, rest, extent) : rest, 32, false));
        rest = binary(e, LLVMUDiv, rest, extent);
    }
    write_cell(e, batch.left, LLVMGetParam(e->fn.self, 2));
    return batch;
}

/* A coarse block ends with its row of the grid. */
static void take_coarse_block(Emitter *e, const Batch *batch, Ref left)
{
    Position *at = &e->at;
    for (unsigned axis = 0; axis < 3; axis++) {
        Ref noted = field(e, e->fn.context, axis_offset(offsetof(CubinContext, block_index), axis));
        at->block_index[axis] = read_cell(e, batch->index[axis]);
        LLVMSetVolatile(store(e, at->block_index[axis], noted, MEMORY_OURS), true);
    }
    at->first_block = at->block_index[0];
    at->block_count = const_i32(e, 1);
    if (e->geometry->coarsening == 1)
        return;
    Ref most = emit_integer_op(e, IR_UMIN, left, const_i64(e, e->geometry->coarsening));
    most = resize(e, most, 32, false);
    at->block_count =
        emit_integer_op(e, IR_UMIN, most, binary(e, LLVMSub, batch->grid[0], at->first_block));
}

static void advance(const Emitter *e, const Batch *batch, Ref left)
{
    Ref carry = e->at.block_count;
    write_cell(e, batch->left, binary(e, LLVMSub, left, resize(e, carry, 64, false)));
    for (unsigned axis = 0; axis < 3; axis++) {
        Ref moved = binary(e, LLVMAdd, e->at.block_index[axis], carry),
            wraps = compare(e, LLVMIntEQ, moved, batch->grid[axis]);
        write_cell(e, batch->index[axis], choose(e, wraps, const_i32(e, 0), moved));
        carry = resize(e, wraps, 32, false);
    }
}

static bool streams(const VirInst *inst)
{
    return inst->flags & VIR_STREAMS;
}

static Ref emit_run_blocks(Emitter *e, const Ref *functions)
{
    begin_kernel_function(e, e->kernel->plan->fn->name, (LLVMTypeRef[]){e->pointer, e->i64, e->i64},
                          3);
    if (functions) {
        e->fn.region_flags = stack_memory(e, e->kernel->regions.count);
        VEC_FOR_EACH (head, &e->kernel->regions)
            write_cell(e, arrival_flag(e, *head), LLVMConstNull(e->i1));
    }
    if (e->kernel->memo_bytes) {
        e->fn.memo = stack_memory(e, e->kernel->memo_bytes);
        LLVMBuildMemSet(e->builder, e->fn.memo, LLVMConstNull(e->i8),
                        const_i64(e, e->kernel->memo_tag_bytes), 1);
    }
    Batch batch = begin_batch(e);
    clear_pending_masks(e);

    Label top = new_label(e, "blocks");
    end_if(e, top);
    Ref left = read_cell(e, batch.left);
    Label end = begin_if(e, compare(e, LLVMIntNE, left, const_i64(e, 0)), "coarse block");
    take_coarse_block(e, &batch, left);
    run_regions(e, &e->kernel->body, functions);
    if (e->kernel->plan->fallback)
        leave_if(e, has_left_lockstep(e), end);
    advance(e, &batch, left);
    jump_to(e, top);

    place_label(e, end);
    /* Streaming stores keep no order with those that follow. */
    if (vir_find_all(e->kernel, streams).count)
        intrinsic(e, "llvm.x86.sse.sfence", NULL, 0, NULL, 0);
    LLVMBuildRetVoid(e->builder);
    return entry_point(e, e->fn.self);
}

KernelCode emit_kernel(Emitter *e, const VirKernel *kernel)
{
    e->kernel = kernel;
    e->geometry = kernel->geometry;
    e->native_lanes = kernel->native_lanes;
    e->native_vectors = kernel->geometry->lanes / kernel->native_lanes;
    e->made = (Translations){ARENA_ARRAY(e->arena, Value *, kernel->inst_count),
                             ARENA_ARRAY(e->arena, Ref *, kernel->slots.count),
                             ARENA_ARRAY(e->arena, Ref *, kernel->blocks.count),
                             ARENA_ARRAY(e->arena, Label, kernel->blocks.count)};
    define_tile_functions(e);
    Ref *functions = NULL;
    if (kernel->plan->has_region_functions) {
        functions = ARENA_ARRAY(e->arena, Ref, kernel->regions.count);
        emit_region_functions(e, &kernel->body, functions);
    }
    return kernel->plan->is_independent ? (KernelCode){.regions = functions}
                                        : (KernelCode){.run_blocks = emit_run_blocks(e, functions)};
}
