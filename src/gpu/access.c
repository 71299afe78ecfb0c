#include "gpu/access.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/card.h"

enum { MATRIX_ROWS = 8, MATRIX_ROW_BYTES = 16, TEXEL_BYTES = 4, BULK_CHUNK_BYTES = 16 };

static GpuSpace named_space(const PtxOpcode *opcode)
{
    for (unsigned i = 0; i < opcode->word_count; i++) {
        switch (opcode->words[i]) {
        case PTX_GLOBAL: return GPU_GLOBAL;
        case PTX_CONST: return GPU_CONSTANT;
        case PTX_LOCAL: return GPU_LOCAL;
        case PTX_SHARED:
        case PTX_SHARED_CTA:
        case PTX_SHARED_CLUSTER: return GPU_SHARED;
        case PTX_PARAM:
        case PTX_PARAM_ENTRY:
        case PTX_PARAM_FUNC: return GPU_NO_SPACE;
        default: break;
        }
    }
    return GPU_GENERIC;
}

GpuTileShape gpu_tile_shape(const PtxOpcode *opcode)
{
    const char *text = opcode->spelling;
    while ((text = strstr(text + 1, ".m")) && (text[2] < '0' || text[2] > '9'))
        continue;
    uint32_t extents[3] = {0};
    char *at = text ? (char *)text + 1 : "";
    for (int i = 0; i < 3 && *at && *at != '.'; i++)
        extents[i] = (uint32_t)strtoul(at + 1, &at, 10);
    return (GpuTileShape){extents[0], extents[1], extents[2]};
}

static GpuAccess plain(const PtxInst *inst, GpuAction action, uint32_t operand)
{
    const PtxOpcode *opcode = inst->opcode;
    GpuAccess access = {named_space(opcode), action, operand,
                        ptx_bits(opcode->types[0]) / 8 * opcode->vector, .lanes = GPU_WARP};
    bool is_coherent = ptx_has(opcode, PTX_VOLATILE) || ptx_has(opcode, PTX_RELAXED) ||
                       ptx_has(opcode, PTX_ACQUIRE);
    access.skips_l1 = is_coherent || ptx_has(opcode, PTX_CG) || ptx_has(opcode, PTX_CV);
    if (access.space == GPU_CONSTANT && inst->operands[operand].items[0].kind != PTX_REGISTER)
        access.space = GPU_NO_SPACE;
    return access;
}

static GpuAccess matrices(const PtxOpcode *opcode, GpuAction action, uint32_t operand)
{
    uint32_t count = ptx_has(opcode, PTX_X4) ? 4 : ptx_has(opcode, PTX_X2) ? 2 : 1;
    return (GpuAccess){named_space(opcode), action, operand, MATRIX_ROW_BYTES,
                       .lanes = count * MATRIX_ROWS};
}

static GpuAccess tile(const PtxOpcode *opcode, GpuAction action, uint32_t operand)
{
    GpuTileShape shape = gpu_tile_shape(opcode);
    uint32_t rows = ptx_has(opcode, PTX_B) ? shape.k : shape.m;
    uint32_t columns = ptx_has(opcode, PTX_A) ? shape.k : shape.n;
    uint32_t bits = ptx_bits(opcode->types[0]);
    return (GpuAccess){named_space(opcode),
                       action,
                       operand,
                       rows * columns * bits / 8 / GPU_WARP,
                       GPU_WARP,
                       ptx_has(opcode, PTX_COL) ? columns : rows,
                       .element_bits = bits};
}

static GpuAccess bulk(GpuAction action)
{
    return (GpuAccess){GPU_GLOBAL,        action,           .bytes = BULK_CHUNK_BYTES,
                       .lanes = GPU_WARP, .skips_l1 = true, .is_async = action == GPU_LOAD,
                       .is_bulk = true};
}

GpuAccess gpu_access_of(const PtxInst *inst)
{
    const PtxOpcode *opcode = inst->opcode;
    if (opcode->is_for_gpus)
        return (GpuAccess){0};
    switch (opcode->op) {
    case PTX_OP_ld: return plain(inst, GPU_LOAD, 1);
    case PTX_OP_st: return plain(inst, GPU_STORE, 0);
    case PTX_OP_atom: return plain(inst, GPU_ATOMIC, 1);
    case PTX_OP_red: return plain(inst, GPU_ATOMIC, 0);
    case PTX_OP_ldmatrix: return matrices(opcode, GPU_LOAD, 1);
    case PTX_OP_stmatrix: return matrices(opcode, GPU_STORE, 0);
    case PTX_OP_wmma_load: return tile(opcode, GPU_LOAD, 1);
    case PTX_OP_wmma_store: return tile(opcode, GPU_STORE, 0);
    case PTX_OP_cp_async:
        return (GpuAccess){GPU_GLOBAL,
                           GPU_LOAD,
                           1,
                           (uint32_t)inst->operands[2].value,
                           GPU_WARP,
                           .skips_l1 = ptx_has(opcode, PTX_CG),
                           .is_async = true};
    case PTX_OP_cp_bulk_in: return ptx_has(opcode, PTX_GLOBAL) ? bulk(GPU_LOAD) : (GpuAccess){0};
    case PTX_OP_tensor_load: return bulk(GPU_LOAD);
    case PTX_OP_cp_bulk_out:
    case PTX_OP_tensor_store: return bulk(GPU_STORE);
    case PTX_OP_tex:
    case PTX_OP_suld: return (GpuAccess){GPU_IMAGE, GPU_LOAD, 1, TEXEL_BYTES, .lanes = GPU_WARP};
    case PTX_OP_sust: return (GpuAccess){GPU_IMAGE, GPU_STORE, 0, TEXEL_BYTES, .lanes = GPU_WARP};
    default: return (GpuAccess){0};
    }
}
