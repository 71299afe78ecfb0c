#include "assembler/opt/stack.h"

#include "assembler/ir/builder.h"

enum { FRAME_ALIGNMENT = 16, SAVED_BYTES = 8, WORD_BITS = 64 };

typedef struct Frame {
    IrFunc *fn;
    const Transplant *body;
    uint32_t stack_pointer; /* a variable: where the running function's frame ends */
    uint32_t var_count, words;
    uint64_t *live_in; /* `words` for each block of the body */
    uint32_t size;
} Frame;

uint32_t opt_place_locals(IrFunc *fn, uint32_t first, uint32_t offset)
{
    for (uint32_t i = first; i < fn->locals.count; i++) {
        IrObject *local = &fn->locals.items[i];
        local->offset = (uint32_t)align_up(offset, max_u32(local->alignment, 1));
        offset = min_u32(local->offset + local->size, INT32_MAX);
    }
    return (uint32_t)align_up(offset, FRAME_ALIGNMENT);
}

static uint64_t *live_at(const Frame *frame, const IrBlock *block)
{
    return frame->live_in + (size_t)(block->id - frame->body->blocks.items[0]->id) * frame->words;
}

static bool update_liveness(const Frame *frame, const IrBlock *block, uint64_t *live)
{
    for (uint32_t w = 0; w < frame->words; w++) {
        live[w] = 0;
        for (uint32_t i = 0; i < block->succ_count; i++)
            live[w] |= live_at(frame, block->succs[i])[w];
    }
    for (const IrInst *inst = block->last; inst; inst = inst->prev) {
        uint64_t var = inst->imm - frame->body->first_var;
        if ((inst->op != IR_VAR_GET && inst->op != IR_VAR_SET) || var >= frame->var_count)
            continue;
        uint64_t bit = (uint64_t)1 << var % WORD_BITS;
        live[var / WORD_BITS] =
            inst->op == IR_VAR_GET ? live[var / WORD_BITS] | bit : live[var / WORD_BITS] & ~bit;
    }
    bool changed = false;
    for (uint32_t w = 0; w < frame->words; w++) {
        changed |= live_at(frame, block)[w] != live[w];
        live_at(frame, block)[w] = live[w];
    }
    return changed;
}

static void find_liveness(Arena *scratch, Frame *frame)
{
    const IrBlocks *blocks = &frame->body->blocks;
    frame->live_in = ARENA_ARRAY(scratch, uint64_t, (size_t)blocks->count * frame->words);
    uint64_t *live = ARENA_ARRAY(scratch, uint64_t, frame->words);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = blocks->count; i-- > 0;)
            changed |= update_liveness(frame, blocks->items[i], live);
    }
}

/* Saved variables lie at the end of the frame. Returns the bytes that they take. */
static uint32_t save_across(const Frame *frame, IrInst *call)
{
    IrBlock *rest = call->block->succs[0];
    IrBuilder before = ir_before(frame->fn, call), after = ir_before(frame->fn, rest->first);
    IrInst *end_before = ir_get(&before, frame->stack_pointer),
           *end_after = ir_get(&after, frame->stack_pointer);
    uint32_t bytes = 0;
    for (uint32_t index = 0; index < frame->var_count; index++) {
        if (!(live_at(frame, rest)[index / WORD_BITS] >> index % WORD_BITS & 1))
            continue;
        uint32_t var = frame->body->first_var + index;
        IrType type = frame->fn->vars.items[var], stored = type == IR_I64 ? IR_I64 : IR_I32;
        IrAccess access = {
            .space = IR_SPACE_LOCAL, .element = (uint8_t)stored, .count = 1, .is_hidden = true};
        bytes = (uint32_t)align_up(bytes + ir_type_bytes(stored), ir_type_bytes(stored));
        IrInst *value = ir_resize(&before, ir_get(&before, var), stored, false);
        ir_store(&before, access, end_before, -(int64_t)bytes, &value);
        ir_load(&after, access, end_after, -(int64_t)bytes, &value);
        ir_set(&after, var, ir_resize(&after, value, type, false));
    }
    return bytes;
}

static IrInst *frame_start(const Frame *frame, IrBuilder *b)
{
    return ir_binary_imm(b, IR_SUB, ir_get(b, frame->stack_pointer), frame->size);
}

static void address_locals_and_pop(const Frame *frame, IrBlock *block)
{
    IR_FOR_EACH_INST (inst, block) {
        IrBuilder b = ir_before(frame->fn, inst);
        ir_update_args(inst);
        if (inst->op == IR_LOCAL)
            ir_replace(inst, ir_binary_imm(&b, IR_ADD, frame_start(frame, &b),
                                           frame->fn->locals.items[inst->imm].offset));
        else if (inst->op == IR_RETURN)
            ir_set(&b, frame->stack_pointer, frame_start(frame, &b));
    }
}

/* The function's entry block holds only a jump. */
static void push_on_entry(const Frame *frame)
{
    IrBlock *entry = frame->body->blocks.items[0], *body = entry->succs[0],
            *overflow = ir_new_block(frame->fn);
    IrBuilder b = {frame->fn, entry, NULL, entry->last->site};
    ir_remove(entry->last);
    entry->succ_count = body->preds.count = 0;
    IrInst *end = ir_binary_imm(&b, IR_ADD, ir_get(&b, frame->stack_pointer), frame->size);
    ir_set(&b, frame->stack_pointer, end);
    IrInst *limit = ir_resize(&b, ir_special(&b, IR_LOCAL_BYTES), IR_I64, false);
    ir_branch(&b, ir_binary(&b, IR_ULT, limit, end), overflow, body);
    b.block = overflow;
    overflow->rank = entry->rank;
    ir_service(&b, CUBIN_SERVICE_FAULT, CUBIN_FAULT_STACK_OVERFLOW, 1, &end);
    ir_leaf(&b, IR_EXIT, IR_VOID, 0);
}

void opt_give_stack_frame(const CallGraph *graph, const CallNode *node, IrFunc *fn,
                          const Transplant *body, uint32_t stack_pointer)
{
    Frame frame = {fn, body, stack_pointer, .var_count = fn->vars.count - body->first_var};
    frame.words = (uint32_t)div_round_up(frame.var_count, WORD_BITS);
    find_liveness(graph->arena, &frame);
    uint32_t saved = SAVED_BYTES;
    VEC_FOR_EACH (block, &body->blocks) {
        IrInst *last = (*block)->last;
        if (last->op == IR_CALL && graph->nodes[last->imm].component == node->component)
            saved = max_u32(saved, save_across(&frame, last));
    }
    frame.size =
        opt_place_locals(fn, body->first_local, 0) + (uint32_t)align_up(saved, FRAME_ALIGNMENT);
    VEC_FOR_EACH (block, &body->blocks)
        address_locals_and_pop(&frame, *block);
    fn->locals.count = body->first_local;
    push_on_entry(&frame);
    fn->uses_stack = true;
}
