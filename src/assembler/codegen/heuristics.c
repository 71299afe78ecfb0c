/* Choices within a region that change only speed. */
#include "assembler/codegen/region.h"
#include "assembler/ir/cfg.h"

enum { MOST_UNTESTED_INSTRUCTIONS = 12 };

bool runs_harmlessly_when_empty(const Emitter *e, const IrBlock *block)
{
    if (e->options->debug) /* it would stop at lines that no thread reaches */
        return false;
    /* Only a side of a divergent branch: then its edges are like the branch's own untaken ones. */
    if (block->subtree_end != block->id + 1 || block->preds.count != 1 || block->succ_count != 1 ||
        block->succs[0]->starts_region || ir_is_header(block->succs[0]) ||
        block->preds.items[0]->loop != block->loop ||
        e->kernel->blocks[block->parent->id].branch != DIVERGE_LANES)
        return false;
    uint32_t count = 0;
    IR_FOR_EACH_INST (inst, block) {
        if (inst != block->last &&
            (!ir_is_pure(inst) || inst->op == IR_FDIV || inst->op == IR_FSQRT))
            return false;
        count++;
    }
    return count <= MOST_UNTESTED_INSTRUCTIONS;
}

uint32_t cost_of_full_version(const Emitter *e, const IrBlock *root, uint32_t end)
{
    const IrBlocks *blocks = &e->kernel->fn->blocks;
    uint32_t size = 0;
    bool gains = false;
    for (uint32_t id = root->id; id < end && size <= e->version_budget;) {
        const IrBlock *block = blocks->items[id];
        if (block != root && block->starts_region) {
            id = block->subtree_end;
            continue;
        }
        if (ir_is_header(block) && vect_runs_lane_by_lane(e->kernel, block->loop)) {
            size += block->loop->last - id;
            id = block->loop->last + 1;
            continue;
        }
        IR_FOR_EACH_INST (inst, block) {
            size += inst->arg_count != 0;
            if (!ir_is_access(inst) || ir_is_pure(inst))
                continue;
            Shape address = vect_shape_at(e->kernel, inst->args[0], block);
            gains |= !shape_is_uniform(e->geometry, address);
        }
        id++;
    }
    return gains ? size : 0;
}
