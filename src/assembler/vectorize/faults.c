/* A fault ends the whole kernel, so where its thread would go next does not matter. If it seems to
 * leave, the analyses take loops for divergent, and later code for masked. */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

enum { LONGEST_COPIED_BLOCK = 48 };

typedef struct Edge {
    IrBlock *from, *fault;
} Edge;

static bool is_short_fault(const IrBlock *block)
{
    uint32_t size = 0;
    bool ends = false;
    IR_FOR_EACH_INST (inst, block) {
        size++;
        ends |= inst->op == IR_SERVICE && (cubin_service_info[inst->service].flags & SERVICE_ENDS);
        if (inst->op == IR_BARRIER || (ir_op_info[inst->op].effects & FX_SYNC))
            return false;
    }
    return ends && size <= LONGEST_COPIED_BLOCK && block->succ_count == 1 &&
           vect_is_end(block->succs[0]);
}

/* Scalar code cannot call C, so a loop that diverges anyway keeps its faults outside. So does one
 * that only a fault ends. */
static bool would_be_uniform(const VectKernel *kernel, const IrLoop *loop)
{
    bool has_exit = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        if (!ir_exits_loop(loop, block) ||
            is_short_fault(block->succs[ir_loop_contains(loop, block->succs[0])]))
            continue;
        if (kernel->blocks[id].branch == DIVERGE_LANES)
            return false;
        has_exit = true;
    }
    return has_exit;
}

static bool should_rejoin(const VectKernel *kernel, const IrBlock *from, unsigned side)
{
    const IrBlock *other = from->succs[!side];
    if (!is_short_fault(from->succs[side]) || is_short_fault(other) || vect_is_end(other))
        return false;
    for (const IrLoop *loop = from->loop; loop; loop = loop->parent)
        if (!would_be_uniform(kernel, loop))
            return false;
    return true;
}

static IrBlock *copy_for_edge(IrFunc *fn, Edge edge)
{
    IrBlock *copy = ir_new_block(fn);
    IrInst *originals[LONGEST_COPIED_BLOCK], *copies[LONGEST_COPIED_BLOCK];
    uint32_t count = 0;
    for (IrInst *inst = edge.fault->first; inst != edge.fault->last; inst = inst->next, count++) {
        originals[count] = inst;
        if (inst->op == IR_PHI) {
            copies[count] = inst->args[ir_pred_index(edge.fault, edge.from)];
            continue;
        }
        IrInst *clone = copies[count] = ir_clone_inst(fn, inst);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            for (uint32_t earlier = 0; earlier < count; earlier++)
                if (inst->args[i] == originals[earlier])
                    clone->args[i] = copies[earlier];
        ir_insert(copy, NULL, clone);
    }
    return copy;
}

static void rejoin(IrFunc *fn, Edge edge)
{
    unsigned side = edge.from->succs[1] == edge.fault;
    IrBuilder fault = {fn, copy_for_edge(fn, edge), NULL, edge.fault->last->site};
    IrBuilder from = {fn, edge.from, NULL, edge.from->last->site};
    IrInst *condition = edge.from->last->args[0];
    ir_keep_successor(fn, edge.from, !side);
    IrBlock *rest = ir_split_block(fn, edge.from->last);
    ir_remove(edge.from->last);
    edge.from->succ_count = rest->preds.count = 0;
    ir_branch(&from, condition, side ? rest : fault.block, side ? fault.block : rest);
    ir_jump(&fault, rest);
}

bool vect_rejoin_faults(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_SHAPES);
    VEC(Edge) edges = {0};
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        for (unsigned side = 0; side < 2 && block->succ_count == 2; side++)
            if (should_rejoin(kernel, block, side))
                VEC_PUSH(kernel->arena, &edges, (Edge){block, block->succs[side]});
    VEC_FOR_EACH (edge, &edges)
        rejoin(kernel->fn, *edge);
    return ir_pass_done(kernel->fn, edges.count != 0, ANALYSIS_NONE);
}
