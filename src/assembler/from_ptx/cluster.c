/* Clusters. CUBIN_CLUSTER_STRIDE says how their shared memories are addressed. */
#include "assembler/from_ptx/cluster.h"

#include "assembler/from_ptx/emit.h"

Value cluster_extent(Translator *t, unsigned axis)
{
    return axis < 3 ? ir_special(&t->builder, (IrSpecial)(IR_CLUSTER_X + axis)) : k32(t, 0);
}

Value place_in_cluster(Translator *t, unsigned axis)
{
    if (axis >= 3)
        return k32(t, 0);
    return op2(t, IR_UREM, ir_special(&t->builder, (IrSpecial)(IR_CTAID_X + axis)),
               cluster_extent(t, axis));
}

Value cluster_blocks(Translator *t)
{
    Value blocks = cluster_extent(t, 0);
    for (unsigned axis = 1; axis < 3; axis++)
        blocks = mul(t, blocks, cluster_extent(t, axis));
    return blocks;
}

Value cluster_rank(Translator *t)
{
    Value rank = place_in_cluster(t, 2);
    for (unsigned axis = 2; axis-- > 0;) {
        rank = mul(t, rank, cluster_extent(t, axis));
        rank = add(t, rank, place_in_cluster(t, axis));
    }
    return rank;
}

Value widen_cluster_address(Translator *t, Value address)
{
    return resize(t, as(t, IR_I32, address), IR_I64, true);
}

static Value distance_from_first(Translator *t)
{
    return as(t, IR_I64, shl_k(t, cluster_rank(t), CUBIN_CLUSTER_STRIDE_BITS));
}

Value export_shared_address(Translator *t, Value address)
{
    return t->ranks_addresses ? add(t, address, distance_from_first(t)) : address;
}

Value import_shared_address(Translator *t, Value address)
{
    return t->ranks_addresses ? sub(t, address, distance_from_first(t)) : address;
}

static Value offset_in_block(Translator *t, Value address)
{
    return band_k(t, address, CUBIN_CLUSTER_STRIDE - 1);
}

/* A rank that no block has leads to the unmapped addresses before the block's own memory. */
Value map_to_rank(Translator *t, Value address, Value rank)
{
    Value distance = shl_k(t, sub(t, rank, cluster_rank(t)), CUBIN_CLUSTER_STRIDE_BITS);
    Value is_absent = bnot(t, ult(t, rank, cluster_blocks(t)));
    distance = choose_k(t, is_absent, (uint64_t)(-CUBIN_CLUSTER_STRIDE / 2), distance);
    return add(t, offset_in_block(t, address), resize(t, distance, IR_I64, true));
}

static Value rank_at(Translator *t, Value address)
{
    Value blocks_away = ashr_k(t, address, CUBIN_CLUSTER_STRIDE_BITS);
    return add(t, blocks_away, as(t, IR_I64, cluster_rank(t)));
}

Value lies_in_cluster(Translator *t, Value address)
{
    Value has_block = ult(t, rank_at(t, address), as(t, IR_I64, cluster_blocks(t)));
    return band(t, has_block, ult(t, offset_in_block(t, address), as(t, IR_I64, shared_bytes(t))));
}

static Value shared_window(Translator *t)
{
    return generic_address(t, (Address){IR_SPACE_SHARED, k64(t, 0), 0});
}

/* The address that mapa or getctarank is given, which is generic unless a space is named. */
static Value given_address(Translator *t)
{
    Value address = as(t, IR_I64, get(t, 1));
    return has(t, PTX_SHARED_CLUSTER) ? import_shared_address(t, widen_cluster_address(t, address))
                                      : sub(t, address, shared_window(t));
}

void expand_mapa(Translator *t)
{
    Value address = given_address(t);
    address = map_to_rank(t, address, get(t, 2));
    address = has(t, PTX_SHARED_CLUSTER) ? export_shared_address(t, address)
                                         : add(t, shared_window(t), address);
    put(t, as(t, ir_type_of(type_at(t, 0)), address));
}

void expand_getctarank(Translator *t)
{
    put(t, as(t, IR_I32, rank_at(t, given_address(t))));
}

void expand_cluster_arrive(Translator *t)
{
    ir_service(&t->builder, CUBIN_SERVICE_CLUSTER_ARRIVE, 0, 0, NULL);
}

/* The loop gives way to other warps and blocks, as any that polls does. */
void expand_cluster_wait(Translator *t)
{
    IrBlock *test = new_block(t), *done = new_block(t);
    ir_jump(&t->builder, test);
    t->builder.block = test;
    Value is_complete = ask(t, CUBIN_SERVICE_CLUSTER_TEST, 0, IR_I32, 0, NULL);
    ir_branch(&t->builder, ne_k(t, is_complete, 0), done, test);
    t->builder.block = done;
}
