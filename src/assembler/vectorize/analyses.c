/* The analyses of a kernel, which passes require by name. */
#include <string.h>

#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

static bool same_value(const ValueFacts *a, const ValueFacts *b)
{
    return shape_equal(a->shape, b->shape) && a->period == b->period &&
           a->recompute_cost == b->recompute_cost && a->is_used == b->is_used;
}

static bool same_block(const BlockFacts *a, const BlockFacts *b)
{
    return a->region == b->region && a->join == b->join && a->absent == b->absent &&
           a->branch == b->branch;
}

static bool same_shapes(const VectKernel *kept, const VectKernel *fresh)
{
    if (kept->value_count != fresh->value_count)
        return false;
    IR_FOR_EACH_BLOCK (block, kept->fn) {
        if (!same_block(&kept->blocks[block->id], &fresh->blocks[block->id]))
            return false;
        IR_FOR_EACH_INST (inst, block)
            if (!same_value(&kept->values[inst->id], &fresh->values[inst->id]))
                return false;
    }
    return memcmp(kept->loop_exits, fresh->loop_exits, kept->fn->loops.count) == 0;
}

static bool same_likely_shapes(const VectKernel *kept, const VectKernel *fresh)
{
    IR_FOR_EACH_BLOCK (block, kept->fn)
        IR_FOR_EACH_INST (inst, block)
            if (!shape_equal(kept->values[inst->id].likely, fresh->values[inst->id].likely))
                return false;
    return true;
}

static bool same_spill_slots(const VectKernel *kept, const VectKernel *fresh)
{
    return kept->slot_count == fresh->slot_count && kept->frame_bytes == fresh->frame_bytes;
}

typedef struct Analysis {
    IrAnalysis id;
    const char *name;
    unsigned needs; /* those of earlier rows, besides the CFG */
    void (*compute)(VectKernel *kernel);
    bool (*agrees)(const VectKernel *kept, const VectKernel *fresh);
} Analysis;

static const Analysis analyses[] = {
    {ANALYSIS_SHAPES, "shapes", ANALYSIS_NONE, vect_find_shapes, same_shapes},
    {ANALYSIS_LIKELY_SHAPES, "likely shapes", ANALYSIS_SHAPES, vect_find_likely_shapes,
     same_likely_shapes},
    {ANALYSIS_SPILL_SLOTS, "spill slots", ANALYSIS_SHAPES, vect_place_spill_slots,
     same_spill_slots},
    {ANALYSIS_ADDRESSES, "addresses", ANALYSIS_SHAPES, vect_find_addresses, vect_addresses_agree},
};

/* An analysis is valid only while those that it rests on are. */
static unsigned still_valid(unsigned valid)
{
    for (size_t i = 0; i < ARRAY_LEN(analyses); i++)
        if (analyses[i].needs & ~valid)
            valid &= ~(unsigned)analyses[i].id;
    return valid;
}

void vect_require(VectKernel *kernel, unsigned wanted)
{
    IrFunc *fn = kernel->fn;
    ir_require_cfg(fn);
    fn->valid_analyses = still_valid(fn->valid_analyses);
    for (size_t i = ARRAY_LEN(analyses); i-- > 0;)
        if (wanted & analyses[i].id)
            wanted |= analyses[i].needs;
    for (size_t i = 0; i < ARRAY_LEN(analyses); i++) {
        if (wanted & ~fn->valid_analyses & analyses[i].id) {
            analyses[i].compute(kernel);
            fn->valid_analyses |= analyses[i].id;
        }
    }
}

bool vect_can_find_shapes(const VectKernel *kernel)
{
    if (kernel->stage < STAGE_LOWERED || !kernel->fn->blocks.count)
        return false;
    bool needs_regions = kernel->fn->is_irreducible || kernel->is_independent;
    return kernel->stage >= STAGE_REGIONS || (!needs_regions && ir_cfg_is_normal(kernel->fn));
}

const char *vect_find_stale_analysis(const VectKernel *kernel)
{
    Arena scratch = {0};
    VectKernel fresh = *kernel;
    fresh.arena = &scratch;
    unsigned valid = still_valid(kernel->fn->valid_analyses);
    const char *stale = NULL;
    for (size_t i = 0; !stale && i < ARRAY_LEN(analyses); i++) {
        if (!(valid & analyses[i].id))
            continue;
        analyses[i].compute(&fresh);
        stale = analyses[i].agrees(kernel, &fresh) ? NULL : analyses[i].name;
    }
    arena_free(&scratch);
    return stale;
}
