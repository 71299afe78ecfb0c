/* Gives a slot to each value that must outlive a loop or a region, and lays out the frame. */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

enum { FRAME_ALIGNMENT = 64 };

static SpillHome home_for(const VectKernel *kernel, Shape shape, bool crosses_regions)
{
    const Geometry *geometry = &kernel->geometry;
    if (!crosses_regions)
        return HOME_REGISTER;
    if (kernel->has_region_functions)
        return HOME_FRAME;
    bool one_group = geometry->coarsening == 1 && geometry->threads == geometry->lanes;
    return one_group || (shape_is_uniform(geometry, shape) && shape.source == DIVERGE_NONE)
               ? HOME_COARSE_BLOCK
               : HOME_FRAME;
}

static void require(VectKernel *kernel, SpillSlot **slot, IrType type, Shape shape, SpillHome home,
                    bool is_masked)
{
    if (!*slot) {
        *slot = ARENA_NEW(kernel->arena, SpillSlot);
        **slot = (SpillSlot){shape, type, home, is_masked, .id = kernel->slot_count++};
    }
    (*slot)->home = home > (*slot)->home ? home : (*slot)->home;
}

static void place_phi(VectKernel *kernel, const IrInst *phi)
{
    ValueFacts *facts = &kernel->values[phi->id];
    bool crosses = phi->block->starts_region;
    bool is_masked =
        kernel->blocks[phi->block->id].join == DIVERGE_LANES || (kernel->is_independent && crosses);
    require(kernel, &facts->incoming, phi->type, facts->shape,
            home_for(kernel, facts->shape, crosses), is_masked);
    /* Nothing overwrites these before the phi's last use, so it needs no second slot. */
    if (crosses && kernel->is_independent)
        facts->held = facts->incoming;
    else if (facts->incoming->home == HOME_FRAME && ir_is_header(phi->block))
        facts->kept = facts->incoming;
}

/* ---- Coalescing: a loop's next value goes straight to the slot of its phi ---- */

typedef struct Positions {
    uint32_t *defined, *last_used; /* by IrInst.id, counting through the blocks in order */
} Positions;

static Positions find_positions(const VectKernel *kernel)
{
    Positions at = {ARENA_ARRAY(kernel->arena, uint32_t, kernel->fn->inst_count),
                    ARENA_ARRAY(kernel->arena, uint32_t, kernel->fn->inst_count)};
    uint32_t position = 0;
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            at.defined[inst->id] = position += inst->op != IR_RESULT;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                const IrInst *user = inst->op == IR_PHI ? block->preds.items[i]->last : inst;
                uint32_t *last = &at.last_used[inst->args[i]->id];
                *last = max_u32(*last, at.defined[user->id]);
            }
        }
    }
    return at;
}

/* Otherwise each trip would copy every sum of a tile from one slot of the frame to another. */
static void coalesce(VectKernel *kernel, const Positions *at, const IrInst *phi)
{
    const IrBlock *header = phi->block;
    SpillSlot *slot = kernel->values[phi->id].incoming;
    if (slot->home != HOME_FRAME || !shape_is_varying(slot->shape) || phi->arg_count != 2)
        return;
    const IrInst *next = phi->args[ir_loop_contains(header->loop, header->preds.items[1])];
    ValueFacts *facts = &kernel->values[next->id];
    SpillSlot **own = slot->is_masked ? &facts->held : &facts->kept;
    bool is_made_each_trip = next->block->loop == header->loop && !facts->recompute_cost &&
                             !(next->op == IR_PHI && next->block->starts_region);
    bool outlives_phi = at->last_used[phi->id] <= at->defined[next->id];
    if (is_made_each_trip && outlives_phi && !*own && shape_is_varying(facts->shape))
        *own = slot;
}

static void coalesce_phis(VectKernel *kernel)
{
    if (kernel->fn->is_irreducible || !kernel->fn->loops.count)
        return;
    Positions at = find_positions(kernel);
    VEC_FOR_EACH (loop, &kernel->fn->loops)
        IR_FOR_EACH_PHI (phi, (*loop)->header)
            coalesce(kernel, &at, phi);
}

/* ---- Other values, and the frame ---- */

static void place_use(VectKernel *kernel, const IrInst *value, const IrBlock *at)
{
    Route route = vect_route(kernel, value, at);
    if (route != ROUTE_KEPT && route != ROUTE_HELD)
        return;
    ValueFacts *facts = &kernel->values[value->id];
    Shape shape = vect_shape_at(kernel, value, at);
    bool crosses = kernel->blocks[value->block->id].region != kernel->blocks[at->id].region;
    SpillHome home = home_for(kernel, shape, crosses);
    require(kernel, route == ROUTE_KEPT ? &facts->kept : &facts->held, value->type, shape, home,
            route == ROUTE_HELD);
}

static uint32_t reserve(VectKernel *kernel, uint32_t bytes)
{
    uint32_t offset = (uint32_t)align_up(kernel->frame_bytes, min_u32(bytes, FRAME_ALIGNMENT));
    kernel->frame_bytes = offset + bytes;
    return offset;
}

static void place_in_frame(VectKernel *kernel, SpillSlot *slot, bool *is_placed)
{
    if (!slot || slot->home != HOME_FRAME || is_placed[slot->id])
        return;
    is_placed[slot->id] = true;
    uint32_t scalars = kernel->geometry.lanes / slot->shape.segment * (slot->shape.jump ? 2 : 1);
    slot->offset = reserve(kernel, scalars * ir_type_bytes(slot->type));
}

static void lay_out_frame(VectKernel *kernel)
{
    kernel->pending_masks = ARENA_ARRAY(kernel->arena, uint32_t, kernel->fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        if (!kernel->is_independent && block->starts_region && !vect_is_end(block) &&
            kernel->blocks[block->id].absent != DIVERGE_NONE)
            kernel->pending_masks[block->id] = reserve(kernel, kernel->geometry.lanes / 8);
    }
    if (kernel->is_independent)
        kernel->exchange = reserve(kernel, WARP_SIZE * (sizeof(uint32_t) + sizeof(uint64_t)));
    bool *is_placed = ARENA_ARRAY(kernel->arena, bool, kernel->slot_count);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            const ValueFacts *facts = &kernel->values[inst->id];
            place_in_frame(kernel, facts->incoming, is_placed);
            place_in_frame(kernel, facts->kept, is_placed);
            place_in_frame(kernel, facts->held, is_placed);
        }
    }
    kernel->frame_bytes = (uint32_t)align_up(kernel->frame_bytes, FRAME_ALIGNMENT);
}

void vect_place_spill_slots(VectKernel *kernel)
{
    kernel->slot_count = kernel->frame_bytes = 0;
    for (ValueFacts *facts = kernel->values; facts < kernel->values + kernel->value_count; facts++)
        facts->incoming = facts->kept = facts->held = NULL;
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_PHI (phi, block)
            place_phi(kernel, phi);
    coalesce_phis(kernel);
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                place_use(kernel, inst->args[i],
                          inst->op == IR_PHI ? block->preds.items[i] : block);
    lay_out_frame(kernel);
}
