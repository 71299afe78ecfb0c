/* A pointer that each thread starts somewhere of its own, and all then advance alike, is its start
 * plus a count that they share. Written so, the loop carries one scalar in place of vectors, and
 * what is known or guessed of the start holds on every trip. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "simt/steps.h"

enum { MOST_STEPS = 16 };

typedef struct Steps {
    IrInst *items[MOST_STEPS];
    uint32_t count;
} Steps;

/* Whether `next` is the phi plus uniform values, which it then lists. */
static bool find_steps(const SimtKernel *kernel, const IrInst *phi, const IrInst *next,
                       Steps *steps)
{
    while (next != phi) {
        if (next->op != IR_ADD || steps->count == MOST_STEPS)
            return false;
        bool side = shape_is_uniform(&kernel->geometry, kernel->values[next->args[1]->id].shape);
        if (!shape_is_uniform(&kernel->geometry, kernel->values[next->args[side]->id].shape))
            return false;
        steps->items[steps->count++] = next->args[side];
        next = next->args[!side];
    }
    return true;
}

static void split(IrFunc *fn, IrInst *phi, uint32_t latch, const Steps *steps)
{
    IrBlock *header = phi->block;
    IrInst *count = ir_clone_inst(fn, phi);
    ir_insert(header, phi, count);
    IrBuilder b = ir_before(fn, header->preds.items[!latch]->last);
    count->args[!latch] = ir_const(&b, phi->type, 0);
    b = ir_before(fn, header->preds.items[latch]->last);
    count->args[latch] = count;
    for (uint32_t i = 0; i < steps->count; i++)
        count->args[latch] = ir_binary(&b, IR_ADD, count->args[latch], steps->items[i]);
    b = ir_after(fn, phi);
    ir_replace(phi, ir_binary(&b, IR_ADD, phi->args[!latch], count));
}

bool simt_split_inductions(const SimtKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    bool changed = false;
    VEC_FOR_EACH (loop, &fn->loops) {
        if (simt_runs_lane_by_lane(kernel, *loop))
            continue;
        uint32_t latch = ir_pred_index((*loop)->header, fn->blocks.items[(*loop)->last]);
        IR_FOR_EACH_PHI (phi, (*loop)->header) {
            Steps steps = {0};
            if (shape_is_varying(kernel->values[phi->id].shape) &&
                find_steps(kernel, phi, phi->args[latch], &steps)) {
                split(fn, phi, latch, &steps);
                changed = true;
            }
        }
    }
    ir_apply_replacements(fn);
    return changed;
}
