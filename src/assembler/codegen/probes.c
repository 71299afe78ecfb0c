/* What the profiler records to predict a GPU's time: see cubin/probes.h. */
#include "assembler/codegen/probes.h"

#include <stdlib.h>

#include "assembler/codegen/instructions.h"
#include "format/cubin/probes.h"

static Ref probes_of(const Emitter *e)
{
    Ref counters = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, counters));
    return offset_by(e, counters, const_i64(e, -sizeof(CubinProbes)));
}

static Ref probe_of(const Emitter *e, CubinProbeSite site)
{
    Ref blocks = field(e, probes_of(e), offsetof(CubinProbes, blocks));
    return field(e, load(e, e->pointer, blocks, MEMORY_OURS), site.block * sizeof(CubinProbe));
}

static Ref running_warp(const Emitter *e)
{
    return binary_imm(e, LLVMUDiv, e->at.first_thread, WARP_SIZE);
}

static Ref is_traced(const Emitter *e, CubinProbeSite site)
{
    Ref place = field(e, probe_of(e, site), offsetof(CubinProbe, traced_warps));
    Ref warps = load(e, e->i32, place, MEMORY_OURS);
    return resize(e, binary(e, LLVMLShr, warps, running_warp(e)), 1, false);
}

static void count_for_warp(const Emitter *e, Ref counts, Ref amount)
{
    Ref warp = resize(e, running_warp(e), 64, false);
    Ref place = offset_by(e, counts, binary_imm(e, LLVMMul, warp, sizeof(uint64_t)));
    store(e, binary(e, LLVMAdd, load(e, e->i64, place, MEMORY_OURS), amount), place, MEMORY_OURS);
}

/* As cubin_line_hash, for a scalar or a vector. Idle lanes may hold anything. */
static Ref is_sampled(const Emitter *e, Ref address)
{
    Ref low = resize(e, LLVMBuildFreeze(e->builder, address, ""), 32, false);
    Ref hash = binary_imm(e, LLVMMul, binary_imm(e, LLVMLShr, low, CUBIN_LINE_BITS),
                          CUBIN_LINE_MULTIPLIER);
    return compare(e, LLVMIntULT, hash, const_like(hash, CUBIN_SAMPLED_HASHES));
}

/* A segment that is no longer than a line lies in the lines of its two ends. */
static Ref touches_sampled_line(const Emitter *e, const Value *address)
{
    Shape shape = address->shape;
    bool is_short = !shape_is_varying(shape) &&
                    (uint64_t)llabs(shape.stride) <= (1U << CUBIN_LINE_BITS) / shape.segment;
    if (!is_short) {
        Value vectors = as_vectors(e, address), lanes = varying_value(IR_I1);
        for (uint32_t i = 0; i < e->native_vectors; i++)
            lanes.parts[i] = is_sampled(e, vectors.parts[i]);
        return any_lane(e, &lanes);
    }
    Ref any = LLVMConstNull(e->i1);
    for (uint32_t i = 0; i < part_count(e, shape); i++) {
        Ref last = binary_imm(e, LLVMAdd, address->parts[i],
                              (uint64_t)shape.stride * (shape.segment - 1U));
        any = binary(e, LLVMOr, any,
                     binary(e, LLVMOr, is_sampled(e, address->parts[i]), is_sampled(e, last)));
    }
    return any;
}

void emit_probe(Emitter *e, const VirInst *inst)
{
    CubinProbeSite site = {.imm = inst->imm};
    Ref calls = site.rule == CUBIN_PROBE_ALWAYS ? LLVMConstAllOnes(e->i1) : is_traced(e, site);
    if (inst->service == CUBIN_SERVICE_PROBE_VISIT) {
        Value mask = mask_of(e, inst);
        Ref visit = resize(e, any_lane(e, &mask), 64, false);
        count_for_warp(e, field(e, probe_of(e, site), offsetof(CubinProbe, visits)), visit);
        count_for_warp(e, field(e, probes_of(e), offsetof(CubinProbes, progress)), visit);
    } else if (site.rule == CUBIN_PROBE_IF_SAMPLED) {
        Value address = operand(e, inst->args[0]);
        calls = binary(e, LLVMOr, calls, touches_sampled_line(e, &address));
    }
    Label call = new_label(e, "probe"), end = new_label(e, "probed");
    branch_rarely(e, calls, call, end);
    place_label(e, call);
    emit_service(e, inst);
    end_if(e, end);
}
