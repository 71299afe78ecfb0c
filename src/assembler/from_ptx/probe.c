/* The probes from which the profiler predicts a GPU's time: see cubin/probes.h. */
#include "assembler/from_ptx/emit.h"
#include "format/cubin/probes.h"
#include "gpu/access.h"

void probe_function(Translator *t, const PtxSymbol *symbol)
{
    if (!t->blocks.numbers)
        t->blocks = ptx_number_blocks(t->arena, t->ptx);
    t->block_numbers = t->blocks.numbers[symbol->index];
}

void probe_position(Translator *t)
{
    if (!ptx_begins_block(t->block_numbers, t->position))
        return;
    t->block_start = t->position;
    CubinProbeSite site = {.block = t->block_numbers[t->position]};
    ir_service(&t->builder, CUBIN_SERVICE_PROBE_VISIT, site.imm, 0, NULL);
}

/* The part of a wmma tile that each lane stands for. */
static Value place_in_tile(Translator *t, const GpuAccess *access)
{
    uint32_t row_bytes = access->bytes * WARP_SIZE / access->rows;
    Value stride = is_given(t, 2)
                       ? lshr_k(t, mul_k(t, as(t, IR_I64, get(t, 2)), access->element_bits), 3)
                       : k64(t, row_bytes);
    Value lane = as(t, IR_I64, lane_id(t));
    Value part = lshr_k(t, lane, trailing_zeros(access->rows));
    return add(t, mul(t, band_k(t, lane, access->rows - 1), stride), mul_k(t, part, access->bytes));
}

static Value address_in_memory(Translator *t, const GpuAccess *access)
{
    static const IrSpace spaces[] = {[GPU_GENERIC] = IR_SPACE_GENERIC,
                                     [GPU_GLOBAL] = IR_SPACE_GLOBAL,
                                     [GPU_SHARED] = IR_SPACE_SHARED,
                                     [GPU_LOCAL] = IR_SPACE_LOCAL,
                                     [GPU_CONSTANT] = IR_SPACE_CONST};
    Address address = get_address(t, access->operand, spaces[access->space]);
    Value sum = access->space == GPU_GENERIC ? generic_address(t, address)
                                             : add_k(t, address.base, (uint64_t)address.offset);
    return access->rows ? add(t, sum, place_in_tile(t, access)) : sum;
}

static Value coordinate(Translator *t, const PtxOperand *coordinates, unsigned index)
{
    bool is_vector = coordinates->kind == PTX_VECTOR;
    if (index >= (is_vector ? coordinates->count : 1U))
        return k32(t, 0);
    bool is_float = t->inst->opcode->op == PTX_OP_tex && type_at(t, 1) == PTX_F32;
    Value value = read_operand(t, is_vector ? &coordinates->items[index] : coordinates,
                               is_float ? PTX_F32 : PTX_B32);
    return is_float ? convert(t, IR_FTOS, IR_I32, value) : value;
}

/* Where a texel would be if the image were of words, in tiles of 8 by 4 that each fill a line. */
static Value address_in_image(Translator *t, const GpuAccess *access)
{
    enum { TILE_ROW_BITS = 18, IMAGES = 8 };
    const PtxOperand *place = operand(t, access->operand);
    if (place->kind != PTX_ADDRESS || place->count != 2)
        return k64(t, 0);
    Value x = coordinate(t, &place->items[1], 0), y = coordinate(t, &place->items[1], 1);
    if (t->inst->opcode->op != PTX_OP_tex)
        x = lshr_k(t, x, 2); /* a surface's is in bytes */
    Value tile = add(t, shl_k(t, lshr_k(t, y, 2), TILE_ROW_BITS), shl_k(t, lshr_k(t, x, 3), 7));
    Value within = add(t, shl_k(t, band_k(t, y, 3), 5), shl_k(t, band_k(t, x, 7), 2));
    Value offset = has(t, PTX_1D) ? shl_k(t, x, 2) : add(t, tile, within);
    /* A handle differs from run to run, so its register stands for the image. */
    Value image = k64(t, (1 + place->items[0].value % IMAGES) << 32);
    return add(t, image, as(t, IR_I64, offset));
}

static uint64_t site_of(const Translator *t, CubinProbeRule rule)
{
    return (CubinProbeSite){
        .block = t->block_numbers[t->position], .place = t->position - t->block_start, .rule = rule}
        .imm;
}

void probe_access(Translator *t)
{
    GpuAccess access = gpu_access_of(t->inst);
    if (!access.space || access.is_bulk)
        return;
    bool reaches_l2 =
        access.space == GPU_GLOBAL || access.space == GPU_GENERIC || access.space == GPU_IMAGE;
    CubinProbeRule rule = !reaches_l2                   ? CUBIN_PROBE_IF_TRACED
                          : access.action == GPU_ATOMIC ? CUBIN_PROBE_ALWAYS
                                                        : CUBIN_PROBE_IF_SAMPLED;
    Value address =
        access.space == GPU_IMAGE ? address_in_image(t, &access) : address_in_memory(t, &access);
    ir_service(&t->builder, CUBIN_SERVICE_PROBE_ACCESS, site_of(t, rule), 1, &address);
}

/* A bulk copy has become a loop over chunks. Each access of global memory in it gets a probe. */
void probe_chunks(Translator *t, uint32_t first_block)
{
    IrFunc *fn = t->builder.fn;
    GpuAccess access = gpu_access_of(t->inst);
    for (uint32_t i = first_block; access.is_bulk && i < fn->blocks.count; i++) {
        IR_FOR_EACH_INST (inst, fn->blocks.items[i]) {
            if (!ir_is_access(inst) || inst->access.space != IR_SPACE_GLOBAL ||
                ir_access_bytes(inst->access) != access.bytes)
                continue;
            IrBuilder before = ir_before(fn, inst);
            Value address = ir_binary_imm(&before, IR_ADD, inst->args[0], inst->imm);
            ir_service(&before, CUBIN_SERVICE_PROBE_ACCESS, site_of(t, CUBIN_PROBE_IF_SAMPLED), 1,
                       &address);
        }
    }
}
