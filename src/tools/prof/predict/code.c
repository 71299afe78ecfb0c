#include "tools/prof/predict/code.h"

enum { CYCLES_PER_INSTRUCTION = 4 };

static void survey_block(KernelCode *code, uint32_t index)
{
    const GpuBlock *block = &code->listing->blocks.items[index];
    double instructions = 0, wait = 0;
    for (uint32_t i = block->first; i < block->end; i++) {
        const GpuOp *op = &code->listing->ops.items[i];
        instructions += op->cost.uses[GPU_ISSUE];
        if (op->access.space == GPU_GLOBAL && op->results.count)
            wait = code->card->timing->l2_latency / block->unrolling;
        code->has_barriers |= op->cost.uses[GPU_BARRIER] > 0;
        code->has_atomics |= op->access.space && op->access.action == GPU_ATOMIC;
    }
    VEC_FOR_EACH (from, &block->predecessors)
        code->has_loops |= *from >= index;
    code->block_indices[block->number - code->first_number] = index;
    code->rough_cycles[index] = 1 + (uint32_t)(instructions * CYCLES_PER_INSTRUCTION + wait);
}

KernelCode *kernel_code_new(const GpuListing *listing, const GpuCard *card)
{
    Arena *arena = listing->arena;
    uint32_t first = UINT32_MAX, last = 0;
    VEC_FOR_EACH (block, &listing->blocks) {
        first = min_u32(first, block->number);
        last = max_u32(last, block->number);
    }
    KernelCode *code = ARENA_NEW(arena, KernelCode);
    *code = (KernelCode){card,
                         listing,
                         gpu_estimate_resources(listing, card),
                         .lines = ARENA_ARRAY(arena, CodeLine, listing->ops.count),
                         .first_number = first,
                         .number_count = last - first + 1,
                         .block_indices = ARENA_ARRAY(arena, uint32_t, last - first + 1),
                         .rough_cycles = ARENA_ARRAY(arena, uint32_t, listing->blocks.count)};
    for (uint32_t i = 0; i < listing->blocks.count; i++)
        survey_block(code, i);
    return code;
}
