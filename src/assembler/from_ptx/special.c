/* Special registers, and instructions that only advise the hardware. */
#include "assembler/from_ptx/cluster.h"
#include "assembler/from_ptx/emit.h"

static Value special(Translator *t, IrSpecial which)
{
    return ir_special(&t->builder, which);
}

Value lane_id(Translator *t)
{
    return band_k(t, special(t, IR_THREAD), WARP_SIZE - 1);
}

Value shared_bytes(Translator *t)
{
    return add(t, special(t, IR_STATIC_SHARED_BYTES), special(t, IR_DYNAMIC_SHARED_BYTES));
}

static Value component(Translator *t, IrSpecial x, unsigned part)
{
    return part < 3 ? special(t, (IrSpecial)(x + part)) : k32(t, 0);
}

static Value in_clusters(Translator *t, IrSpecial x, unsigned part)
{
    Value blocks = component(t, x, part);
    return part < 3 ? op2(t, IR_UDIV, blocks, cluster_extent(t, part)) : blocks;
}

static Value at_lane(Translator *t, uint64_t bits)
{
    return shl(t, k32(t, bits), lane_id(t));
}

static Value read_clock(Translator *t, bool in_nanoseconds)
{
    return ask(t, CUBIN_SERVICE_CLOCK, in_nanoseconds, IR_I64, 0, NULL);
}

Value read_special(Translator *t, const PtxOperand *reg)
{
    enum { WARPS_PER_SM = 64, RESERVED_SHARED_BYTES = 1024 };
    unsigned part = reg->part;
    switch ((PtxSpecial)reg->value) {
    case PTX_SPECIAL_TID: return component(t, IR_TID_X, part);
    case PTX_SPECIAL_NTID: return component(t, IR_NTID_X, part);
    case PTX_SPECIAL_CTAID: return component(t, IR_CTAID_X, part);
    case PTX_SPECIAL_NCTAID: return component(t, IR_NCTAID_X, part);
    case PTX_SPECIAL_CLUSTERID: return in_clusters(t, IR_CTAID_X, part);
    case PTX_SPECIAL_NCLUSTERID: return in_clusters(t, IR_NCTAID_X, part);
    case PTX_SPECIAL_CLUSTER_CTAID: return place_in_cluster(t, part);
    case PTX_SPECIAL_CLUSTER_NCTAID: return cluster_extent(t, part);
    case PTX_SPECIAL_CLUSTER_CTARANK: return cluster_rank(t);
    case PTX_SPECIAL_CLUSTER_NCTARANK: return cluster_blocks(t);
    case PTX_SPECIAL_IS_EXPLICIT_CLUSTER: return special(t, IR_HAS_CLUSTERS);
    case PTX_SPECIAL_LANEID: return lane_id(t);
    case PTX_SPECIAL_WARPID: return lshr_k(t, special(t, IR_THREAD), 5);
    case PTX_SPECIAL_NWARPID: return k32(t, WARPS_PER_SM);
    case PTX_SPECIAL_SMID: return special(t, IR_SM_ID);
    case PTX_SPECIAL_NSMID: return special(t, IR_SM_COUNT);
    case PTX_SPECIAL_GRIDID: return special(t, IR_GRID_ID);
    case PTX_SPECIAL_LANEMASK_EQ: return at_lane(t, 1);
    case PTX_SPECIAL_LANEMASK_LE: return sub_k(t, at_lane(t, 2), 1);
    case PTX_SPECIAL_LANEMASK_LT: return sub_k(t, at_lane(t, 1), 1);
    case PTX_SPECIAL_LANEMASK_GE: return at_lane(t, UINT32_MAX);
    case PTX_SPECIAL_LANEMASK_GT: return at_lane(t, UINT32_MAX - 1);
    case PTX_SPECIAL_CLOCK:
    case PTX_SPECIAL_CLOCK64: return read_clock(t, false);
    case PTX_SPECIAL_CLOCK_HI: return lshr_k(t, read_clock(t, false), 32);
    case PTX_SPECIAL_GLOBALTIMER:
    case PTX_SPECIAL_GLOBALTIMER_LO: return read_clock(t, true);
    case PTX_SPECIAL_GLOBALTIMER_HI: return lshr_k(t, read_clock(t, true), 32);
    case PTX_SPECIAL_TOTAL_SMEM_SIZE:
        return band_k(t, add_k(t, shared_bytes(t), CUBIN_SHARED_ALIGNMENT - 1),
                      -CUBIN_SHARED_ALIGNMENT);
    case PTX_SPECIAL_AGGR_SMEM_SIZE: return add_k(t, shared_bytes(t), RESERVED_SHARED_BYTES);
    case PTX_SPECIAL_DYNAMIC_SMEM_SIZE: return special(t, IR_DYNAMIC_SHARED_BYTES);
    case PTX_SPECIAL_ENVREG:
        if (part == 1 || part == 2)
            return special(t, part == 1 ? IR_ENV_1 : IR_ENV_2);
        break;
    case PTX_SPECIAL_RESERVED_SMEM_BEGIN:
    case PTX_SPECIAL_RESERVED_SMEM_END:
    case PTX_SPECIAL_RESERVED_SMEM_CAP:
    case PTX_SPECIAL_RESERVED_SMEM:
    case PTX_SPECIAL_CURRENT_GRAPH_EXEC:
        note_lack(t, "the register '%s'", ptx_specials[reg->value].text);
        break;
    case PTX_SPECIAL_PM:
    case PTX_SPECIAL_COUNT: break;
    }
    return k32(t, 0);
}

void expand_nanosleep(Translator *t)
{
    ir_leaf(&t->builder, IR_PAUSE, IR_VOID, 0);
}

/* Prefetches, cache priorities and performance events change no result. Nor do the waits for work
 * that is never deferred here: other proxies, an overlapped earlier grid. */
void expand_advice(Translator *t)
{
    (void)t;
}

/* Registers are not rationed here. */
void expand_setmaxnreg(Translator *t)
{
    uint64_t count = operand(t, 0)->value;
    if (count < 24 || count > 256 || count % 8)
        refuse(t, "the count must be a multiple of 8, from 24 to 256");
}

void expand_createpolicy(Translator *t)
{
    put(t, k64(t, 0));
}
