/* LLVM lets nested branches meet in one block. If only the inner one diverges, a phi that
 * follows from the outer would still seem to vary; so the inner gets a join of its own. */
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"

enum { MOST_PREDS = 16, DEEPEST_NEST = 8 };

typedef struct Preds {
    IrBlock *items[MOST_PREDS];
    uint32_t count;
} Preds;

static Preds preds_under(const IrBlock *join, const IrBlock *root)
{
    Preds found = {0};
    VEC_FOR_EACH (pred, &join->preds)
        if (ir_dominates(root, *pred))
            found.items[found.count++] = *pred;
    return found;
}

static bool agree_on_a_phi(const IrBlock *join, const Preds *preds)
{
    IR_FOR_EACH_PHI (phi, join) {
        const IrInst *first = phi->args[ir_pred_index(join, preds->items[0])];
        uint32_t alike = 1;
        while (alike < preds->count && phi->args[ir_pred_index(join, preds->items[alike])] == first)
            alike++;
        if (alike == preds->count)
            return true;
    }
    return false;
}

/* The most predecessors, around this one, that lie under one branch and agree on a phi. */
static Preds widest_agreement(const IrBlock *join, const IrBlock *pred)
{
    Preds widest = {0};
    const IrBlock *root = pred;
    for (unsigned depth = 0; depth < DEEPEST_NEST && root != join->dominator; depth++) {
        Preds under = preds_under(join, root);
        if (!under.count || !agree_on_a_phi(join, &under))
            break;
        widest = under;
        root = root->dominator;
    }
    return widest;
}

bool opt_separate_joins(IrFunc *fn)
{
    ir_require_cfg(fn);
    uint32_t count = (uint32_t)fn->blocks.count;
    for (uint32_t id = 0; id < count; id++) {
        IrBlock *join = fn->blocks.items[id];
        if (ir_is_header(join) || join->preds.count < 3 || join->preds.count > MOST_PREDS)
            continue;
        Preds all = preds_under(join, join->dominator);
        for (uint32_t i = 0; i < all.count; i++) {
            Preds group = widest_agreement(join, all.items[i]);
            if (group.count > 1)
                ir_funnel_preds(fn, join, group.items, group.count);
        }
    }
    return ir_pass_done(fn, fn->blocks.count > count, ANALYSIS_NONE);
}
