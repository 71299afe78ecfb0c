/* The layout of local memory. A warp's memories are interleaved where they can be, as they are on a
 * GPU, so that one index makes a vector access. A generic pointer needs them to be contiguous. */
#include "assembler/ir/builder.h"
#include "assembler/vectorize/progress.h"
#include "assembler/vectorize/steps.h"

enum { WORD_BYTES = 4, PRINTED_ARGUMENTS = 1 };

typedef struct Layout {
    const VectKernel *kernel;
    bool *is_generic; /* by IrInst.id: a generic address of local memory */
    unsigned granule; /* the unit of interleaving; 0 for none */
} Layout;

static bool is_local_window(const IrInst *inst)
{
    return inst->op == IR_WINDOW && inst->imm == IR_SPACE_LOCAL;
}

static bool is_local_access(const IrInst *inst)
{
    return ir_is_access(inst) && inst->access.space == IR_SPACE_LOCAL;
}

static bool prints_from_local(const Layout *layout, const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_PRINTF &&
           inst->arg_count == PRINTED_ARGUMENTS + 1 &&
           layout->is_generic[inst->args[PRINTED_ARGUMENTS]->id];
}

/* ---- Choosing the layout ---- */

static void find_generic_addresses(const Layout *layout)
{
    IR_FOR_EACH_BLOCK (block, layout->kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            layout->is_generic[inst->id] =
                is_local_window(inst) ||
                (inst->op == IR_ADD &&
                 layout->is_generic[inst->args[0]->id] != layout->is_generic[inst->args[1]->id]);
}

/* printf can read its arguments from either layout. */
static bool lets_address_escape(const Layout *layout, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count && !layout->is_generic[inst->id]; i++)
        if (layout->is_generic[inst->args[i]->id] &&
            !(i == PRINTED_ARGUMENTS && prints_from_local(layout, inst)))
            return true;
    return false;
}

/* The kernel's own arrays decide. What is saved for a call, or stored for printf, fits in with
 * them.
 */
static unsigned choose_granule(const Layout *layout)
{
    unsigned granule = 0, least = 1;
    IR_FOR_EACH_BLOCK (block, layout->kernel->fn) {
        bool is_printed = false;
        for (const IrInst *inst = block->last; inst; inst = inst->prev) {
            if (lets_address_escape(layout, inst))
                return 0;
            is_printed |= prints_from_local(layout, inst);
            if (!is_local_access(inst))
                continue;
            unsigned bytes = ir_type_bytes((IrType)inst->access.element);
            if (vect_uses_stack(inst) || (is_printed && inst->op == IR_STORE))
                least = max_u32(least, min_u32(bytes, WORD_BYTES));
            else
                granule = max_u32(granule, bytes);
        }
    }
    /* Threads are at different depths of a stack, so each is better off with its own lines. */
    bool has_only_stack = layout->kernel->fn->uses_stack && !layout->kernel->local_bytes;
    return granule && !has_only_stack ? max_u32(granule, least) : 0;
}

/* ---- Addresses ---- */

/* Where the local memory of the thread numbered `thread` begins. */
static IrInst *local_start(const VectKernel *kernel, IrBuilder *b, IrInst *thread)
{
    IrInst *bytes = kernel->fn->uses_stack ? ir_special(b, IR_LOCAL_BYTES)
                                           : ir_const(b, IR_I32, kernel->local_bytes);
    return ir_resize(b, ir_binary(b, IR_MUL, thread, bytes), IR_I64, false);
}

static IrInst *first_byte(const Layout *layout, IrBuilder *b)
{
    IrInst *thread = ir_special(b, IR_THREAD);
    if (!layout->granule)
        return local_start(layout->kernel, b, thread);
    IrInst *lane =
        ir_binary_imm(b, IR_MUL, ir_binary_imm(b, IR_AND, thread, WARP_SIZE - 1), layout->granule);
    IrInst *start =
        local_start(layout->kernel, b, ir_binary_imm(b, IR_AND, thread, -(uint64_t)WARP_SIZE));
    return ir_binary(b, IR_ADD, start, ir_resize(b, lane, IR_I64, false));
}

static IrInst *generic_first_byte(const Layout *layout, IrBuilder *b)
{
    IrInst *window = ir_leaf(b, IR_WINDOW, IR_I64, IR_SPACE_LOCAL);
    return ir_binary(b, IR_ADD, window, first_byte(layout, b));
}

static IrInst *interleaved(const Layout *layout, IrBuilder *b, const IrInst *access,
                           uint64_t offset)
{
    uint64_t granule = layout->granule;
    IrInst *address = ir_binary_imm(b, IR_ADD, access->args[0], offset);
    IrInst *start = first_byte(layout, b);
    IrInst *row = ir_binary_imm(b, IR_MUL, ir_binary_imm(b, IR_AND, address, -granule), WARP_SIZE);
    return ir_binary(b, IR_ADD,
                     ir_binary(b, IR_ADD, start, ir_binary_imm(b, IR_AND, address, granule - 1)),
                     row);
}

/* ---- Accesses ---- */

/* Stores `stored`; or, given NULL, loads. */
static IrInst *move_part(const Layout *layout, IrBuilder *b, const IrInst *access, IrType type,
                         uint64_t offset, IrInst *stored)
{
    IrAccess part = access->access;
    part.element = (uint8_t)type;
    part.count = 1;
    IrInst *address = interleaved(layout, b, access, offset), *loaded = NULL;
    if (stored)
        ir_store(b, part, address, 0, &stored);
    else
        ir_load(b, part, address, 0, &loaded);
    return loaded;
}

/* An element that is wider than the granule is two words. */
static IrInst *move_element(const Layout *layout, IrBuilder *b, const IrInst *access,
                            uint32_t index)
{
    IrType type = (IrType)access->access.element;
    uint64_t offset = access->imm + (uint64_t)index * ir_type_bytes(type);
    IrInst *stored = access->op == IR_STORE ? access->args[1 + index] : NULL, *halves[2];
    if (ir_type_bytes(type) <= layout->granule)
        return move_part(layout, b, access, type, offset, stored);
    for (uint64_t half = 0; half < 2; half++) {
        IrInst *word =
            stored ? ir_resize(b, ir_binary_imm(b, IR_LSHR, stored, 32 * half), IR_I32, false)
                   : NULL;
        halves[half] = move_part(layout, b, access, IR_I32, offset + half * WORD_BYTES, word);
    }
    if (stored)
        return NULL;
    IrInst *high = ir_binary_imm(b, IR_SHL, ir_resize(b, halves[1], IR_I64, false), 32);
    return ir_binary(b, IR_OR, high, ir_resize(b, halves[0], IR_I64, false));
}

static void interleave_access(const Layout *layout, IrBuilder *b, IrInst *inst)
{
    if (inst->access.count == 1 && ir_access_bytes(inst->access) <= layout->granule) {
        inst->args[0] = interleaved(layout, b, inst, inst->imm);
        inst->imm = 0;
        return;
    }
    IrInst *elements[IR_MAX_ELEMENTS] = {0};
    for (uint32_t i = 0; i < inst->access.count; i++)
        elements[i] = move_element(layout, b, inst, i);
    IR_FOR_EACH_INST (result, inst->block)
        if (result->op == IR_RESULT && result->args[0] == inst)
            result->replacement = elements[result->imm];
    if (inst->type != IR_VOID)
        ir_replace(inst, elements[0]);
    else
        ir_remove(inst);
}

/* See LocalLayout in kernel_rt/print.h. */
static void print_from_interleaved(const Layout *layout, IrBuilder *b, IrInst *service)
{
    IrInst *args[] = {service->args[0], generic_first_byte(layout, b),
                      service->args[PRINTED_ARGUMENTS]};
    service->args = arena_copy(layout->kernel->arena, (const void *)args, sizeof args);
    service->arg_count = ARRAY_LEN(args);
    service->imm = layout->granule;
}

static void lay_out(const Layout *layout, IrInst *inst)
{
    IrBuilder b = ir_before(layout->kernel->fn, inst);
    if (inst->op == IR_RESULT && inst->replacement)
        ir_replace(inst, inst->replacement);
    else if (is_local_window(inst))
        ir_replace(inst,
                   layout->granule ? ir_const(&b, IR_I64, 0) : generic_first_byte(layout, &b));
    else if (layout->granule && prints_from_local(layout, inst))
        print_from_interleaved(layout, &b, inst);
    else if (layout->granule && is_local_access(inst))
        interleave_access(layout, &b, inst);
    else if (is_local_access(inst))
        inst->args[0] = ir_binary(&b, IR_ADD, first_byte(layout, &b), inst->args[0]);
}

void vect_lay_out_local_accesses(VectKernel *kernel)
{
    Layout layout = {kernel, ARENA_ARRAY(kernel->arena, bool, kernel->fn->inst_count), 0};
    find_generic_addresses(&layout);
    layout.granule = kernel->options.is_observed ? 0 : choose_granule(&layout);
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            lay_out(&layout, inst);
    ir_apply_replacements(kernel->fn);
}
