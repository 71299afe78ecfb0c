/* What NVIDIA's assembler does to PTX that changes its cost. */
#include "gpu/listing.h"

enum {
    WIDEST_ACCESS = 16,
    NEIGHBOURS_SEARCHED = 256,
    LONGEST_PREDICATED = 8, /* instructions */
    LONGEST_UNROLLED = 112, /* instructions, after unrolling */
    MOST_UNROLLING = 4,
};

static GpuRegister *register_at(const GpuListing *listing, uint32_t index)
{
    return &listing->registers.items[index];
}

/* NULL if the register is written in several places. */
static GpuOp *definer_of(const GpuListing *listing, uint32_t index)
{
    const GpuRegister *known = register_at(listing, index);
    return known->definitions == 1 ? &listing->ops.items[known->definer] : NULL;
}

static unsigned bits_of(const GpuOp *op)
{
    return ptx_bits(op->inst->opcode->types[0]);
}

/* ---- Two operations that are one instruction ---- */

static bool is_wide_product(const GpuOp *op)
{
    return gpu_op_kind(op) == PTX_OP_int_mul && ptx_has(op->inst->opcode, PTX_WIDE);
}

static bool is_sum(const GpuOp *op)
{
    return gpu_op_kind(op) == PTX_OP_int_add || gpu_op_kind(op) == PTX_OP_int_sub;
}

static bool is_logic(const GpuOp *op)
{
    return gpu_op_kind(op) == PTX_OP_logic || gpu_op_kind(op) == PTX_OP_not;
}

static bool can_absorb(const GpuListing *listing, const GpuOp *op, const GpuOp *feeder)
{
    if (gpu_op_is_free(feeder) || feeder->has_absorbed || feeder->block != op->block ||
        register_at(listing, feeder->results.items[0])->uses != 1)
        return false;
    PtxOp kind = gpu_op_kind(feeder);
    if (is_sum(op))
        return is_sum(feeder) || kind == PTX_OP_shl || kind == PTX_OP_int_mul;
    if (is_logic(op))
        return is_logic(feeder) || (kind == PTX_OP_setp && bits_of(op) == 1);
    return false;
}

static void absorb_feeder(const GpuListing *listing, GpuOp *op)
{
    VEC_FOR_EACH (source, &op->sources) {
        GpuOp *feeder = definer_of(listing, *source);
        if (!feeder || op->has_absorbed || gpu_op_is_free(op))
            continue;
        /* Each sum that forms an address repeats the product. */
        if (is_sum(op) && is_wide_product(feeder)) {
            op->cost = (GpuCost){{[GPU_ISSUE] = 1, [GPU_MULTIPLY] = 2}, .latency = 6};
            register_at(listing, *source)->words = 1;
        } else if (!can_absorb(listing, op, feeder)) {
            continue;
        } else if (gpu_op_kind(feeder) == PTX_OP_int_mul) {
            op->cost = feeder->cost;
        }
        feeder->cost = (GpuCost){0};
        op->has_absorbed = true;
    }
}

/* A warp computes what is uniform once, in a unit of its own. */
static void use_uniform_unit(const GpuListing *listing, GpuOp *op)
{
    if (op->results.count && register_at(listing, op->results.items[0])->is_uniform)
        op->cost.uses[GPU_INTEGER] = op->cost.uses[GPU_MULTIPLY] = 0;
}

/* PTX gives a factor of halves twice the registers that it has from sm_80. */
static void halve_fragment(const GpuListing *listing, const GpuOp *op)
{
    const PtxOpcode *opcode = op->inst->opcode;
    if (gpu_op_kind(op) != PTX_OP_wmma_load || ptx_has(opcode, PTX_C))
        return;
    for (uint32_t i = op->access.bytes / 4; i < op->results.count; i++)
        register_at(listing, op->results.items[i])->words = 0;
}

/* ---- Neighbouring words of shared memory, as one vector ---- */

static bool is_scalar_shared(const GpuOp *op)
{
    PtxOp kind = gpu_op_kind(op);
    return op->access.space == GPU_SHARED && (kind == PTX_OP_ld || kind == PTX_OP_st) &&
           op->access.bytes >= 4 && op->access.bytes < WIDEST_ACCESS && !op->access.skips_l1 &&
           !op->inst->guard && !op->has_absorbed;
}

static const PtxOperand *address_of(const GpuOp *op)
{
    return &op->inst->operands[op->access.operand];
}

static bool have_one_base(const GpuOp *a, const GpuOp *b)
{
    const PtxOperand *x = address_of(a)->items, *y = address_of(b)->items;
    return x->kind == y->kind && x->value == y->value &&
           (x->kind != PTX_SYMBOL || x->symbol == y->symbol);
}

static bool orders_accesses(const GpuOp *op, const GpuOp *first)
{
    bool may_be_shared = op->access.space == GPU_SHARED || op->access.space == GPU_GENERIC;
    bool is_barrier = gpu_op_kind(op) == PTX_OP_barrier || gpu_op_kind(op) == PTX_OP_warp_barrier;
    return is_barrier || (may_be_shared && op->access.action != first->access.action);
}

static bool join_into(const GpuListing *listing, GpuOp *first, uint32_t bytes)
{
    uint64_t start = address_of(first)->value & -(uint64_t)bytes;
    uint32_t each = first->access.bytes, found = 0, index = (uint32_t)(first - listing->ops.items);
    uint32_t end = min_u32(listing->blocks.items[first->block].end, index + NEIGHBOURS_SEARCHED);
    GpuOp *parts[WIDEST_ACCESS / 4] = {0};
    for (GpuOp *op = first; op < listing->ops.items + end && !orders_accesses(op, first); op++) {
        if (!is_scalar_shared(op) || op->access.bytes != each || !have_one_base(op, first))
            continue;
        uint64_t part = (address_of(op)->value - start) / each;
        if (part < bytes / each && !parts[part]) {
            parts[part] = op;
            found++;
        }
    }
    /* A load may bring one word that nothing wants. */
    bool spares_one = first->access.action == GPU_LOAD && found == 3;
    if (found < 2 || (found < bytes / each && !spares_one))
        return false;
    for (uint32_t i = 0; i < bytes / each; i++) {
        if (!parts[i] || parts[i] == first)
            continue;
        VEC_FOR_EACH (result, &parts[i]->results)
            VEC_PUSH(listing->arena, &first->results, *result);
        parts[i]->results.count = 0;
        parts[i]->cost = (GpuCost){0};
        parts[i]->access.space = GPU_NO_SPACE;
    }
    first->access.bytes = bytes;
    return first->has_absorbed = true;
}

static void join_neighbours(const GpuListing *listing, GpuOp *op)
{
    if (!is_scalar_shared(op))
        return;
    bool has_register = address_of(op)->items->kind == PTX_REGISTER;
    uint32_t bytes =
        has_register ? 1U << register_at(listing, op->sources.items[0])->zero_bits : WIDEST_ACCESS;
    while (bytes > op->access.bytes && !join_into(listing, op, bytes))
        bytes /= 2;
}

/* ---- Control flow ---- */

static float length_of(const GpuListing *listing, const GpuBlock *block)
{
    float length = 0;
    for (uint32_t i = block->first; i < block->end; i++)
        length += listing->ops.items[i].cost.uses[GPU_ISSUE];
    return length;
}

static bool follows(const GpuBlock *block, uint32_t earlier)
{
    VEC_FOR_EACH (from, &block->predecessors)
        if (*from == earlier)
            return true;
    return false;
}

static GpuOp *last_op(const GpuListing *listing, uint32_t block)
{
    return &listing->ops.items[listing->blocks.items[block].end - 1];
}

/* A branch round one short block becomes a predicate on its instructions. */
static void predicate(const GpuListing *listing, uint32_t index)
{
    GpuBlock *side = &listing->blocks.items[index], *join = side + 1;
    bool is_bypassed = side->predecessors.count == 1 && follows(side, index - 1) &&
                       follows(join, index - 1) && follows(join, index);
    if (!is_bypassed || length_of(listing, side) > LONGEST_PREDICATED)
        return;
    side->is_predicated = true;
    join->is_predicated = join->predecessors.count == 2;
    last_op(listing, index - 1)->cost = (GpuCost){0};
}

/* Whether it adds a constant to a register that the loop carries. */
static bool is_step(const GpuListing *listing, const GpuOp *op)
{
    if (gpu_op_kind(op) != PTX_OP_int_add || op->inst->operands[2].kind != PTX_INTEGER ||
        !op->sources.count)
        return false;
    return register_at(listing, op->sources.items[0])->definitions > 1;
}

/* The comparison that ends a loop whose trips can be counted before it starts; or NULL. */
static GpuOp *counted_test(const GpuListing *listing, uint32_t index)
{
    const GpuOp *branch = last_op(listing, index);
    GpuOp *test = branch->inst->guard ? definer_of(listing, VEC_LAST(&branch->sources)) : NULL;
    if (!test || gpu_op_kind(test) != PTX_OP_setp)
        return NULL;
    bool has_step = false;
    VEC_FOR_EACH (source, &test->sources) {
        const GpuOp *definer = &listing->ops.items[register_at(listing, *source)->definer];
        if (definer->block == index && !is_step(listing, definer))
            return NULL;
        has_step |= definer->block == index;
    }
    return has_step ? test : NULL;
}

static void spread_cost(GpuOp *op, uint32_t trips)
{
    for (GpuPipe pipe = 0; pipe < GPU_PIPE_COUNT; pipe++)
        op->cost.uses[pipe] /= (float)trips;
    op->cost.latency /= (float)trips;
}

static void unroll(const GpuListing *listing, uint32_t index)
{
    GpuBlock *loop = &listing->blocks.items[index];
    GpuOp *test = follows(loop, index) ? counted_test(listing, index) : NULL;
    float length = test ? length_of(listing, loop) : LONGEST_UNROLLED;
    while (loop->unrolling < MOST_UNROLLING && 2 * loop->unrolling * length <= LONGEST_UNROLLED)
        loop->unrolling *= 2;
    for (GpuOp *op = &listing->ops.items[loop->first]; test && op <= last_op(listing, index); op++)
        if (op == test || op == last_op(listing, index) || is_step(listing, op))
            spread_cost(op, loop->unrolling);
}

void gpu_optimise(GpuListing *listing)
{
    VEC_FOR_EACH (op, &listing->ops) {
        absorb_feeder(listing, op);
        use_uniform_unit(listing, op);
        halve_fragment(listing, op);
        join_neighbours(listing, op);
    }
    for (uint32_t i = 0; i < listing->blocks.count; i++) {
        if (i > 0 && i + 1 < listing->blocks.count)
            predicate(listing, i);
        unroll(listing, i);
    }
}
