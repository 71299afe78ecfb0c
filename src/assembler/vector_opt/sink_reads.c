/* A loop's phis are all read from the frame at its top. If there are more than the CPU has
 * registers, LLVM copies each to the stack, only to read it again where it is used. */
#include "assembler/vector_opt/passes.h"

typedef struct Sinker {
    VirKernel *kernel;
    uint32_t clock, old_count;
    uint32_t *read_at;    /* by VirInst.id, of the reads that were there before the pass */
    uint32_t *written_at; /* by VirSlot.id */
    VirInst **latest;     /* likewise: a read that has been sunk, and still holds; or NULL */
    bool changed;
} Sinker;

static bool reads_frame(const Sinker *s, const VirInst *value)
{
    return value && value->op == VIR_GET && value->id < s->old_count &&
           value->slot->home == VIR_IN_FRAME && shape_is_varying(value->shape);
}

/* The instruction before which a read can serve `user`, without entering a loop. */
static VirInst *place_for(const VirInst *read, VirInst *user)
{
    VirInst *place = user;
    for (VirInst *inner = user; inner->body != read->body; inner = inner->body->owner) {
        VirInst *owner = inner->body->owner;
        if (owner->op == VIR_LOOP || owner->op == VIR_FOR_LANES)
            place = owner;
    }
    return place;
}

static VirInst *sink(Sinker *s, VirInst *read, VirInst *user)
{
    VirInst **latest = &s->latest[read->slot->id], *place = place_for(read, user);
    if (s->written_at[read->slot->id] > s->read_at[read->id])
        return read;
    if (!*latest || (*latest)->body != place->body) {
        *latest = vir_clone_inst(s->kernel, read);
        vir_insert(place->body, place, *latest);
        s->changed = true;
    }
    return *latest;
}

bool vopt_sink_reads(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan) || kernel->tile_bytes)
        return false;
    Arena scratch = {0};
    Sinker s = {kernel, .old_count = kernel->inst_count,
                .read_at = ARENA_ARRAY(&scratch, uint32_t, kernel->inst_count),
                .written_at = ARENA_ARRAY(&scratch, uint32_t, kernel->slots.count),
                .latest = ARENA_ARRAY(&scratch, VirInst *, kernel->slots.count)};
    VIR_FOR_EACH (inst, &kernel->body) {
        for (uint32_t i = 0; i < vir_operand_count(inst); i++) {
            VirInst **operand = vir_operand(inst, i);
            if (reads_frame(&s, *operand))
                *operand = sink(&s, *operand, inst);
        }
        if (inst->op == VIR_GET)
            s.read_at[inst->id] = s.clock;
        if (inst->op == VIR_SET) {
            s.written_at[inst->slot->id] = ++s.clock;
            s.latest[inst->slot->id] = NULL;
        }
    }
    arena_free(&scratch);
    return s.changed;
}
