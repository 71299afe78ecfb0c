#include "assembler/instrument/bypasses.h"

#include "assembler/instrument/roles.h"
#include "assembler/ir/cfg.h"

enum { MOST_SYNC_POINTS = 64 };

bool bypasses_can_skip(const IrInst *inst)
{
    if (inst->op == IR_BARRIER)
        return ir_is_const(inst->args[1], 0);
    return ir_op_info[inst->op].effects & FX_SYNC;
}

static bool is_visible_write(const IrInst *inst)
{
    return roles_is_checked(inst) && inst->op != IR_LOAD && inst->access.space != IR_SPACE_LOCAL;
}

static IrInst *first_such(const IrBlock *block, bool (*wanted)(const IrInst *))
{
    IR_FOR_EACH_INST (inst, block)
        if (wanted(inst))
            return inst;
    return NULL;
}

/* Spreads `behind` along the edges, and `ahead` against them. */
static void spread(const IrFunc *fn, uint64_t *behind, uint64_t *ahead)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = 0, count = fn->blocks.count; id < count; id++) {
            const IrBlock *early = fn->blocks.items[id], *late = fn->blocks.items[count - 1 - id];
            VEC_FOR_EACH (pred, &early->preds) {
                changed |= (behind[(*pred)->id] & ~behind[id]) != 0;
                behind[id] |= behind[(*pred)->id];
            }
            VEC_FOR_EACH (pred, &late->preds) {
                changed |= (ahead[late->id] & ~ahead[(*pred)->id]) != 0;
                ahead[(*pred)->id] |= ahead[late->id];
            }
        }
    }
}

Bypasses bypasses_find(Arena *arena, const IrFunc *fn)
{
    uint32_t count = fn->blocks.count, point_count = 0;
    Bypasses found = {ARENA_ARRAY(arena, uint8_t, count), ARENA_ARRAY(arena, uint64_t, count),
                      ARENA_ARRAY(arena, IrInst *, count)};
    uint64_t *behind = ARENA_ARRAY(arena, uint64_t, count);
    uint64_t *ahead = ARENA_ARRAY(arena, uint64_t, count);
    const IrBlock *points[MOST_SYNC_POINTS];
    IR_FOR_EACH_BLOCK (block, fn) {
        if (point_count == MOST_SYNC_POINTS || !first_such(block, bypasses_can_skip))
            continue;
        behind[block->id] = ahead[block->id] = UINT64_C(1) << point_count;
        points[point_count++] = block;
    }
    spread(fn, behind, ahead);
    IR_FOR_EACH_BLOCK (block, fn) {
        IrInst *write = first_such(block, is_visible_write);
        uint64_t past = write ? behind[block->id] & ~ahead[block->id] : 0;
        for (uint32_t bit = 0; bit < point_count; bit++) {
            if (!(past >> bit & 1) || ir_dominates(points[bit], block))
                continue;
            found.numbers[points[bit]->id] = (uint8_t)(bit + 1);
            found.skipped[block->id] |= UINT64_C(1) << bit;
            found.writes[block->id] = write;
        }
    }
    return found;
}
