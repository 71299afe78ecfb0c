#include "assembler/vectorize/addresses.h"

#include <inttypes.h>

#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

enum { LARGEST_STEP = 32, MOST_LOOPS = 4 };

typedef struct Trip {
    const IrLoop *loop;
    const Step *step;
} Trip;

struct Affine {
    const Step *steps[AXIS_COUNT];
    Trip trips[MOST_LOOPS]; /* the innermost of the loops that it moves in */
    const IrInst *base;     /* the pointer parameter or the variable that it is an offset from */
    uint32_t last_chased;   /* 1 + the id of the latest block with a phi of it that is no counter */
    uint8_t trip_count;
    uint8_t axes; /* a bit for each that it depends on */
    bool has_grid_size;
};

static const Affine *affine_of(const VectKernel *kernel, const IrInst *value)
{
    return &kernel->addresses[value->id];
}

/* ---- Steps ---- */

static const Step *constant_step(const VectKernel *kernel, uint64_t constant)
{
    Step step = {IR_CONST, 1, .constant = (int64_t)constant};
    return constant ? arena_copy(kernel->arena, &step, sizeof step) : NULL;
}

static const Step *step_of_value(const VectKernel *kernel, const IrInst *value)
{
    if (value->op == IR_CONST)
        return constant_step(kernel, (uint64_t)sign_extend(value->imm, ir_type_bits(value->type)));
    Step step = {IR_SEXT, 1, .value = value,
                 .has_grid_size = affine_of(kernel, value)->has_grid_size};
    return arena_copy(kernel->arena, &step, sizeof step);
}

static uint64_t evaluate(IrOp op, int64_t x, int64_t y)
{
    switch (op) {
    case IR_ADD: return (uint64_t)x + (uint64_t)y;
    case IR_SUB: return (uint64_t)x - (uint64_t)y;
    case IR_MUL: return (uint64_t)x * (uint64_t)y;
    default: return (uint64_t)(x >> y);
    }
}

static const Step *combine(const VectKernel *kernel, IrOp op, const Step *x, const Step *y)
{
    static const Step zero = {IR_CONST, 1, .constant = 0};
    if (!y)
        return op == IR_MUL ? NULL : x;
    if (!x && op != IR_SUB)
        return op == IR_ADD ? y : NULL;
    x = x ? x : &zero;
    if (x->op == IR_CONST && y->op == IR_CONST)
        return constant_step(kernel, evaluate(op, x->constant, y->constant));
    if (op == IR_MUL && x->op == IR_CONST && x->constant == 1)
        return y;
    Step step = {op, x->size + y->size, .x = x, .y = y,
                 .has_grid_size = x->has_grid_size || y->has_grid_size};
    return step.size <= LARGEST_STEP ? arena_copy(kernel->arena, &step, sizeof step) : NULL;
}

/* ---- Counters ---- */

static bool is_uniform(const VectKernel *kernel, const IrInst *value)
{
    return shape_is_uniform(&kernel->geometry, kernel->values[value->id].shape);
}

static bool is_launch_constant(const VectKernel *kernel, const IrInst *value)
{
    return kernel->values[value->id].recompute_cost && is_uniform(kernel, value);
}

static const IrInst *value_on_next_trip(const VectKernel *kernel, const IrInst *phi)
{
    const IrBlock *latch = kernel->fn->blocks.items[phi->block->loop->last];
    return phi->args[ir_pred_index(phi->block, latch)];
}

bool address_find_increments(const VectKernel *kernel, const IrInst *phi, Increments *increments)
{
    increments->count = 0;
    for (const IrInst *sum = value_on_next_trip(kernel, phi); sum != phi;) {
        if (sum->op != IR_ADD || increments->count == MOST_INCREMENTS)
            return false;
        bool continues_right = sum->args[1] == phi || !is_uniform(kernel, sum->args[1]);
        IrInst *increment = sum->args[!continues_right];
        if (!is_uniform(kernel, increment))
            return false;
        increments->items[increments->count++] = increment;
        sum = sum->args[continues_right];
    }
    return true;
}

/* In an irreducible function, loops have no single latch. */
static bool is_carried(const VectKernel *kernel, const IrInst *inst)
{
    return inst->op == IR_PHI && ir_is_header(inst->block) && !kernel->fn->is_irreducible;
}

static const Step *step_of_counter(const VectKernel *kernel, const IrInst *phi)
{
    Increments increments;
    const Step *total = NULL;
    if (!address_find_increments(kernel, phi, &increments))
        return NULL;
    for (uint32_t i = 0; i < increments.count; i++) {
        if (!is_launch_constant(kernel, increments.items[i]))
            return NULL;
        total = combine(kernel, IR_ADD, total, step_of_value(kernel, increments.items[i]));
    }
    return total;
}

static bool is_counter(const VectKernel *kernel, const IrInst *phi)
{
    if (!is_carried(kernel, phi))
        return false;
    const IrInst *next = value_on_next_trip(kernel, phi);
    return next->op == IR_ADD && (next->args[0] == phi || next->args[1] == phi);
}

/* ---- The transfer function ---- */

/* What a step is taken along: the loop, if there is one, or else the axis. */
typedef struct Direction {
    Axis axis;
    const IrLoop *loop;
} Direction;

static const Trip *find_trip(const Affine *affine, const IrLoop *loop)
{
    for (uint32_t i = 0; i < affine->trip_count; i++)
        if (affine->trips[i].loop == loop)
            return &affine->trips[i];
    return NULL;
}

static const Step *step_along(const VectKernel *kernel, const IrInst *value, Direction direction)
{
    return direction.loop ? address_trip_step(kernel, value, direction.loop)
                          : address_step(kernel, value, direction.axis);
}

/* What a loop carries round is described by its trips, so a phi follows only its first values. */
static bool flows_forward(const IrInst *inst, uint32_t operand)
{
    return inst->op != IR_PHI || inst->block->preds.items[operand]->id < inst->block->id;
}

static const Step *step_of_first_that_moves(const VectKernel *kernel, const IrInst *inst,
                                            uint32_t first, Direction direction)
{
    const Step *step = NULL;
    for (uint32_t i = first; !step && i < inst->arg_count; i++)
        if (flows_forward(inst, i))
            step = step_along(kernel, inst->args[i], direction);
    return step;
}

static const Step *step_of_product(const VectKernel *kernel, const IrInst *inst,
                                   Direction direction)
{
    bool is_across_threads = !direction.loop && direction.axis == AXIS_THREAD;
    for (uint32_t i = 0; i < 2; i++) {
        const IrInst *factor = inst->args[i];
        const Step *step = step_along(kernel, inst->args[1 - i], direction);
        if (step && (is_across_threads || is_launch_constant(kernel, factor)))
            return combine(kernel, IR_MUL, step, step_of_value(kernel, factor));
    }
    return NULL;
}

static const Step *step_of_shift(const VectKernel *kernel, const IrInst *inst, Direction direction)
{
    const IrInst *count = inst->args[1];
    const Step *step = step_along(kernel, inst->args[0], direction);
    if (!step || count->op != IR_CONST || count->imm >= 64)
        return NULL;
    return inst->op == IR_SHL
               ? combine(kernel, IR_MUL, step, constant_step(kernel, (uint64_t)1 << count->imm))
               : combine(kernel, IR_ASHR, step, constant_step(kernel, count->imm));
}

static const Step *step_of_result(const VectKernel *kernel, const IrInst *inst, Direction direction)
{
    switch (inst->op) {
    case IR_ADD:
    case IR_OR:
    case IR_SUB:
        return combine(kernel, inst->op == IR_SUB ? IR_SUB : IR_ADD,
                       step_along(kernel, inst->args[0], direction),
                       step_along(kernel, inst->args[1], direction));
    case IR_MUL: return step_of_product(kernel, inst, direction);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return step_of_shift(kernel, inst, direction);
    case IR_SELECT: return step_of_first_that_moves(kernel, inst, 1, direction);
    case IR_PHI:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return step_of_first_that_moves(kernel, inst, 0, direction);
    default: return NULL;
    }
}

/* When there is no room, the outermost loop is forgotten. */
static void add_trip(Affine *affine, Trip trip)
{
    if (affine->trip_count < MOST_LOOPS) {
        affine->trips[affine->trip_count++] = trip;
        return;
    }
    Trip *outermost = affine->trips;
    for (uint32_t i = 1; i < MOST_LOOPS; i++)
        if (affine->trips[i].loop->depth < outermost->loop->depth)
            outermost = &affine->trips[i];
    if (outermost->loop->depth < trip.loop->depth)
        *outermost = trip;
}

static void inherit_trips(const VectKernel *kernel, const IrInst *inst, const Affine *operand)
{
    Affine *affine = &kernel->addresses[inst->id];
    for (uint32_t i = 0; i < operand->trip_count; i++) {
        const IrLoop *loop = operand->trips[i].loop;
        if (ir_loop_contains(loop, inst->block) && !find_trip(affine, loop))
            add_trip(affine, (Trip){loop, step_of_result(kernel, inst, (Direction){.loop = loop})});
    }
}

static const IrInst *find_base(const VectKernel *kernel, const IrInst *inst)
{
    bool is_parameter = inst->op == IR_LOAD && ir_is_pure(inst);
    if (inst->type != IR_I64 || is_parameter || inst->op == IR_SYMBOL)
        return inst->type == IR_I64 ? inst : NULL;
    if (inst->op == IR_ADD) {
        const IrInst *x = affine_of(kernel, inst->args[0])->base,
                     *y = affine_of(kernel, inst->args[1])->base;
        return x && y ? NULL : x ? x : y;
    }
    Increments increments;
    if (is_carried(kernel, inst) && address_find_increments(kernel, inst, &increments))
        return affine_of(kernel, inst->args[!flows_forward(inst, 0)])->base;
    return NULL;
}

static void describe_block_index(const VectKernel *kernel, Axis axis, Affine *affine)
{
    affine->axes = (uint8_t)(1 << axis);
    affine->steps[axis] = constant_step(kernel, 1);
}

static bool is_at_fixed_shared_place(const IrInst *inst, IrOp op)
{
    return inst->op == op && inst->access.space == IR_SPACE_SHARED && inst->access.count == 1 &&
           inst->args[0]->op == IR_CONST;
}

/* Blocks that wait for earlier ones often number themselves as they start: one thread draws a
 * ticket from a counter, and shows it to the others. It then stands in for blockIdx.x. */
static void find_tickets(const VectKernel *kernel)
{
    const IrInst *shown = NULL;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            const IrInst *drawn = is_at_fixed_shared_place(inst, IR_STORE) ? inst->args[1] : NULL;
            if (drawn && drawn->op == IR_ATOMIC && drawn->access.atomic == IR_ATOMIC_ADD &&
                ir_is_const(drawn->args[1], 1))
                shown = inst;
            if (shown && is_at_fixed_shared_place(inst, IR_LOAD) &&
                inst->args[0]->imm + inst->imm == shown->args[0]->imm + shown->imm)
                describe_block_index(kernel, AXIS_BLOCK_X, &kernel->addresses[inst->id]);
        }
    }
}

static void describe_special(const VectKernel *kernel, IrSpecial which, Affine *affine)
{
    affine->has_grid_size = which == IR_NCTAID_X;
    if (which == IR_THREAD)
        affine->axes = 1 << AXIS_THREAD;
    if (which >= IR_CTAID_X && which <= IR_CTAID_Z)
        describe_block_index(kernel, (Axis)(AXIS_BLOCK_X + (which - IR_CTAID_X)), affine);
}

/* Finds what the value depends on. */
static void trace(const VectKernel *kernel, const IrInst *inst)
{
    Affine *affine = &kernel->addresses[inst->id];
    if (inst->op == IR_SPECIAL)
        describe_special(kernel, (IrSpecial)inst->imm, affine);
    if (inst->op == IR_PHI && !is_counter(kernel, inst))
        affine->last_chased = inst->block->id + 1;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (!flows_forward(inst, i))
            continue;
        const Affine *operand = affine_of(kernel, inst->args[i]);
        affine->axes |= operand->axes;
        affine->has_grid_size |= operand->has_grid_size;
        if (ir_is_pure(inst))
            affine->last_chased = max_u32(affine->last_chased, operand->last_chased);
    }
}

/* Finds how far it moves. */
static void measure(const VectKernel *kernel, const IrInst *inst)
{
    Affine *affine = &kernel->addresses[inst->id];
    Shape shape = kernel->values[inst->id].shape;
    affine->base = find_base(kernel, inst);
    affine->steps[AXIS_THREAD] = shape_is_varying(shape)
                                     ? step_of_result(kernel, inst, (Direction){AXIS_THREAD, NULL})
                                     : constant_step(kernel, (uint64_t)shape.stride);
    if (!inst->arg_count || !(ir_is_pure(inst) || inst->op == IR_PHI))
        return;
    for (Axis axis = AXIS_BLOCK_X; axis < AXIS_COUNT; axis++)
        if (affine->axes >> axis & 1)
            affine->steps[axis] = step_of_result(kernel, inst, (Direction){axis, NULL});
    if (is_carried(kernel, inst))
        add_trip(affine, (Trip){inst->block->loop, step_of_counter(kernel, inst)});
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (flows_forward(inst, i))
            inherit_trips(kernel, inst, affine_of(kernel, inst->args[i]));
}

/* Two passes, since a counter's increment may be computed further down its loop. */
void vect_find_addresses(VectKernel *kernel)
{
    kernel->addresses = ARENA_ARRAY(kernel->arena, Affine, kernel->fn->inst_count);
    if (kernel->polls)
        find_tickets(kernel);
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            trace(kernel, inst);
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            measure(kernel, inst);
}

static bool steps_agree(const Step *a, const Step *b)
{
    if (!a || !b)
        return a == b;
    return a->op == b->op && a->constant == b->constant && a->value == b->value &&
           steps_agree(a->x, b->x) && steps_agree(a->y, b->y);
}

bool vect_addresses_agree(const VectKernel *kept, const VectKernel *fresh)
{
    IR_FOR_EACH_BLOCK (block, kept->fn) {
        IR_FOR_EACH_INST (inst, block) {
            const Affine *a = affine_of(kept, inst), *b = affine_of(fresh, inst);
            bool agrees =
                a->base == b->base && a->axes == b->axes && a->trip_count == b->trip_count;
            for (Axis axis = 0; axis < AXIS_COUNT; axis++)
                agrees &= steps_agree(a->steps[axis], b->steps[axis]);
            for (uint32_t i = 0; agrees && i < a->trip_count; i++)
                agrees = steps_agree(a->trips[i].step, b->trips[i].step);
            if (!agrees)
                return false;
        }
    }
    return true;
}

/* ---- Questions ---- */

const Step *address_step(const VectKernel *kernel, const IrInst *value, Axis axis)
{
    return affine_of(kernel, value)->steps[axis];
}

const Step *address_trip_step(const VectKernel *kernel, const IrInst *value, const IrLoop *loop)
{
    const Trip *trip = find_trip(affine_of(kernel, value), loop);
    return trip ? trip->step : NULL;
}

bool address_depends_on(const VectKernel *kernel, const IrInst *value, Axis axis)
{
    return affine_of(kernel, value)->axes >> axis & 1;
}

bool address_moves_in(const VectKernel *kernel, const IrInst *value, const IrLoop *loop)
{
    return find_trip(affine_of(kernel, value), loop) != NULL;
}

bool address_is_chased_in(const VectKernel *kernel, const IrInst *value, const IrLoop *loop)
{
    return affine_of(kernel, value)->last_chased > loop->header->id;
}

bool address_is_row_apart(const VectKernel *kernel, const IrInst *value)
{
    const Step *step = address_step(kernel, value, AXIS_THREAD);
    return step && (step->op != IR_CONST || step->constant >= VECT_LINE_BYTES);
}

Aliasing address_aliasing(const VectKernel *kernel, const IrInst *a, const IrInst *b)
{
    bool is_either_generic =
        a->access.space == IR_SPACE_GENERIC || b->access.space == IR_SPACE_GENERIC;
    if (a->access.space != b->access.space && !is_either_generic)
        return ALIAS_NEVER;
    if (a->args[0] == b->args[0])
        return ALIAS_SAME_ADDRESS;
    const IrInst *x = affine_of(kernel, a->args[0])->base, *y = affine_of(kernel, b->args[0])->base;
    if (!x || !y)
        return ALIAS_UNKNOWN;
    if (x->op == IR_SYMBOL && y->op == IR_SYMBOL)
        return x->imm == y->imm ? ALIAS_SAME_ARRAY : ALIAS_NEVER;
    return x == y ? ALIAS_SAME_ARRAY : ALIAS_UNKNOWN;
}

/* ---- Printing ---- */

static void print_step(const IrPrinter *printer, const Step *step)
{
    Text *out = printer->out;
    if (!step) {
        text_puts(out, "?");
    } else if (step->op == IR_CONST) {
        text_printf(out, "%" PRId64, step->constant);
    } else if (step->op == IR_SEXT) {
        text_printf(out, "%%%s", printer->value_names[step->value->id]);
    } else {
        text_puts(out, "(");
        print_step(printer, step->x);
        text_puts(out, step->op == IR_ADD   ? " + "
                       : step->op == IR_SUB ? " - "
                       : step->op == IR_MUL ? " * "
                                            : " >> ");
        print_step(printer, step->y);
        text_puts(out, ")");
    }
}

void address_print(const IrPrinter *printer, const VectKernel *kernel, const IrInst *value)
{
    Text *out = printer->out;
    static const char *const names[AXIS_COUNT] = {"thread", "block.x", "block.y", "block.z"};
    const Affine *affine = affine_of(kernel, value);
    if (affine->base)
        text_printf(out, "%%%s", printer->value_names[affine->base->id]);
    else
        text_puts(out, "...");
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!address_depends_on(kernel, value, axis))
            continue;
        text_printf(out, " + %s * ", names[axis]);
        print_step(printer, affine->steps[axis]);
    }
    for (uint32_t i = 0; i < affine->trip_count; i++) {
        text_printf(out, " + trip(%s) * ", printer->block_names[affine->trips[i].loop->header->id]);
        print_step(printer, affine->trips[i].step);
    }
}
