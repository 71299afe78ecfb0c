/* What each PTX instruction becomes in the code that ptxas makes for sm_90, on the path that
 * ordinary operands take. The latencies, and the issue slots of whatever has a branch in it, follow
 * from the rows latency.* and rate.* of bench/predict/h100/calibration.csv. */
#include "gpu/listing.h"

/* id; instructions issued; of those, how many use each unit; latency; temporary registers.
 * An addition, a move or a left shift can go to either of two units, so it counts for neither. */
/* clang-format off */
#define RECIPES(X)                                                          \
    /*                issue float logic multiply half double special L1 */  \
    X(FREE,             0,   0,   0,   0,   0,   0,   0,   0,     0,  0)    \
    X(ADD,              1,   0,   0,   0,   0,   0,   0,   0,     4,  0)    \
    X(WIDE_ADD,         2,   0,   1,   0,   0,   0,   0,   0,     9,  0)    \
    X(LOGIC,            1,   0,   1,   0,   0,   0,   0,   0,     4,  0)    \
    X(TWO_LOGIC,        2,   0,   2,   0,   0,   0,   0,   0,     8,  0)    \
    X(MULTIPLY,         1,   0,   0,   1,   0,   0,   0,   0,     4,  0)    \
    X(WIDE_PRODUCT,      1,   0,   0,   2,   0,   0,   0,   0,     9,  0)    \
    X(WIDE_MULTIPLY,     4,   0,   0,   4,   0,   0,   0,   0,    16,  2)    \
    X(WIDE_HIGH,        8,   0,   2,   8,   0,   0,   0,   0,    30,  4)    \
    X(DIVIDE,           27,   0,   6,   7,   0,   0,   3,   0,   130,  4)    \
    X(DIVIDE_AGAIN,     12,   0,   4,   4,   0,   0,   0,   0,    59,  2)    \
    X(WIDE_DIVIDE,     100,   0,  40,  70,   0,   0,   3,   0,   333, 10)    \
    X(BIT_COUNT,        1,   0,   0,   0,   0,   0,   1,   0,    18,  0)    \
    X(FLOAT,            1,   1,   0,   0,   0,   0,   0,   0,     4,  0)    \
    X(HALF,              1,   0,   0,   0,   1,   0,   0,   0,     8,  0)    \
    X(DOUBLE,           1,   0,   0,   0,   0,   1,   0,   0,     8,  0)    \
    X(SPECIAL,          1,   0,   0,   0,   0,   0,   1,   0,    18,  0)    \
    X(SCALED_SPECIAL,   2,   1,   0,   0,   0,   0,   1,   0,    23,  0)    \
    X(GUARDED_SPECIAL,  4,   2,   1,   0,   0,   0,   1,   0,    40,  0)    \
    X(FLOAT_DIVIDE,     17,   5,   0,   0,   0,   0,   2,   0,    57,  5)    \
    X(FLOAT_ROOT,       12,   4,   2,   0,   0,   0,   1,   0,    56,  3)    \
    X(DOUBLE_DIVIDE,    26,   1,   2,   0,   0,   8,   1,   0,   125, 12)    \
    X(DOUBLE_ROOT,      27,   0,   2,   0,   0,   8,   1,   0,    92, 10)    \
    X(SPECIAL_REGISTER, 1,   0,   0,   0,   0,   0,   0,   0,    25,  0)    \
    X(EXCHANGE,          1,   0,   0,   0,   0,   0,   0,   1,    26,  0)    \
    X(VOTE,             1,   0,   1,   0,   0,   0,   0,   0,    12,  0)    \
    X(REDUCE,            1,   0,   0,   0,   0,   0,   0,   2,    43,  0)    \
    X(BRANCH,            2,   0,   0,   0,   0,   0,   0,   0,     0,  0)    \
    X(CONTROL,          1,   0,   0,   0,   0,   0,   0,   0,     0,  0)
/* clang-format on */

#define AS_RECIPE_ID(id, ...) RECIPE_##id,
typedef enum Recipe { RECIPES(AS_RECIPE_ID) } Recipe;

#define AS_COST(id, issue, single, logic, multiply, half, wide, special, l1, latency, temporaries) \
    {{[GPU_ISSUE] = issue,                                                                         \
      [GPU_FLOAT] = single,                                                                        \
      [GPU_INTEGER] = logic,                                                                       \
      [GPU_MULTIPLY] = multiply,                                                                   \
      [GPU_HALF] = half,                                                                           \
      [GPU_DOUBLE] = wide,                                                                         \
      [GPU_SPECIAL] = special,                                                                     \
      [GPU_L1] = l1},                                                                              \
     latency,                                                                                      \
     temporaries},
static const GpuCost recipes[] = {RECIPES(AS_COST)};

enum {
    MMA_MULTIPLY_ADDS = 16 * 8 * 16,
    MMA_LATENCY = 19,
    MMA_INTERVAL = 8,
    SHARED_PASS_BYTES = 128
};

static Recipe by_precision(PtxWord type, Recipe single, Recipe wide)
{
    return type == PTX_F64 ? wide : type == PTX_F32 ? single : RECIPE_HALF;
}

static Recipe of_move(const GpuOp *op)
{
    const PtxOperand *to = &op->inst->operands[0], *from = &op->inst->operands[1];
    if (from->kind == PTX_SPECIAL)
        return RECIPE_SPECIAL_REGISTER;
    bool packs_halves = from->kind == PTX_VECTOR && to->bits == 32;
    if (packs_halves)
        return RECIPE_LOGIC;
    return from->kind == PTX_REGISTER || from->kind == PTX_VECTOR ? RECIPE_FREE : RECIPE_ADD;
}

static Recipe of_product(const PtxOpcode *opcode, bool is_wide)
{
    if (is_wide)
        return ptx_has(opcode, PTX_HI) ? RECIPE_WIDE_HIGH : RECIPE_WIDE_MULTIPLY;
    return ptx_has(opcode, PTX_LO) ? RECIPE_MULTIPLY : RECIPE_WIDE_PRODUCT;
}

/* The reciprocal of a divisor that never changes is computed once. */
static Recipe of_division(const GpuListing *listing, const GpuOp *op, bool is_wide)
{
    if (is_wide)
        return RECIPE_WIDE_DIVIDE;
    if (op->inst->operands[2].kind != PTX_REGISTER)
        return RECIPE_DIVIDE_AGAIN;
    uint32_t divisor = op->sources.items[op->inst->operands[1].kind == PTX_REGISTER];
    const GpuRegister *known = &listing->registers.items[divisor];
    const GpuBlock *block = &listing->blocks.items[op->block];
    bool is_invariant = known->definitions == 1 && known->definer < block->first;
    bool repeats = false;
    VEC_FOR_EACH (from, &block->predecessors)
        repeats |= *from >= op->block;
    return is_invariant && repeats ? RECIPE_DIVIDE_AGAIN : RECIPE_DIVIDE;
}

static Recipe of_special_function(const PtxOpcode *opcode)
{
    bool is_exact = !ptx_has(opcode, PTX_APPROX) && !ptx_has(opcode, PTX_FULL);
    bool is_division = opcode->op == PTX_OP_float_div;
    if (opcode->types[0] == PTX_F64 && !ptx_has(opcode, PTX_FTZ))
        return is_division ? RECIPE_DOUBLE_DIVIDE : RECIPE_DOUBLE_ROOT;
    if (is_exact)
        return is_division ? RECIPE_FLOAT_DIVIDE : RECIPE_FLOAT_ROOT;
    bool minds_subnormals = opcode->types[0] == PTX_F32 && !ptx_has(opcode, PTX_FTZ);
    if (minds_subnormals)
        return RECIPE_GUARDED_SPECIAL;
    return is_division ? RECIPE_SCALED_SPECIAL : RECIPE_SPECIAL;
}

static Recipe of_conversion(const PtxOpcode *opcode)
{
    PtxWord to = opcode->types[0], from = opcode->types[1];
    bool has_wide = ptx_bits(to) == 64 || ptx_bits(from) == 64;
    switch (opcode->op) {
    case PTX_OP_cvt_integer:
        if (ptx_bits(to) <= ptx_bits(from) || (ptx_bits(from) == 32 && !ptx_is_signed(from)))
            return RECIPE_FREE;
        return RECIPE_LOGIC;
    case PTX_OP_cvt_from_integer:
        return to == PTX_F32 && ptx_bits(from) == 32 ? RECIPE_LOGIC : RECIPE_SPECIAL;
    case PTX_OP_cvt_float:
        if (has_wide || (to == from && !ptx_has(opcode, PTX_SAT)))
            return RECIPE_SPECIAL;
        return ptx_bits(to) < ptx_bits(from) ? RECIPE_LOGIC : RECIPE_HALF;
    default: return RECIPE_SPECIAL;
    }
}

static Recipe recipe_of(const GpuListing *listing, const GpuOp *op)
{
    const PtxOpcode *opcode = op->inst->opcode;
    PtxWord type = opcode->types[0];
    bool is_wide = ptx_bits(type) == 64;
    switch (gpu_op_kind(op)) {
    case PTX_OP_mov: return of_move(op);
    case PTX_OP_cvta: return ptx_has(opcode, PTX_GLOBAL) ? RECIPE_FREE : RECIPE_ADD;
    case PTX_OP_int_add:
    case PTX_OP_int_sub:
    case PTX_OP_int_neg:
    case PTX_OP_shl: return is_wide ? RECIPE_WIDE_ADD : RECIPE_ADD;
    case PTX_OP_int_mul:
    case PTX_OP_int_mad: return of_product(opcode, is_wide);
    case PTX_OP_mul24:
    case PTX_OP_mad24:
    case PTX_OP_mad_cc:
    case PTX_OP_madc:
    case PTX_OP_dp4a:
    case PTX_OP_dp2a: return RECIPE_MULTIPLY;
    case PTX_OP_int_div: return of_division(listing, op, is_wide);
    case PTX_OP_popc:
    case PTX_OP_clz:
    case PTX_OP_bfind:
    case PTX_OP_brev: return RECIPE_BIT_COUNT;
    case PTX_OP_bfe:
    case PTX_OP_bfi: return RECIPE_TWO_LOGIC;
    case PTX_OP_float_binary:
    case PTX_OP_fma: return by_precision(type, RECIPE_FLOAT, RECIPE_DOUBLE);
    case PTX_OP_float_sign: return RECIPE_FREE;
    case PTX_OP_float_div:
    case PTX_OP_rcp:
    case PTX_OP_sqrt:
    case PTX_OP_rsqrt:
    case PTX_OP_lg2:
    case PTX_OP_ex2: return of_special_function(opcode);
    case PTX_OP_sine: return RECIPE_SCALED_SPECIAL;
    case PTX_OP_tanh: return RECIPE_SPECIAL;
    case PTX_OP_setp:
        return type == PTX_F64 ? RECIPE_DOUBLE : is_wide ? RECIPE_TWO_LOGIC : RECIPE_LOGIC;
    case PTX_OP_cvt_integer:
    case PTX_OP_cvt_to_integer:
    case PTX_OP_cvt_from_integer:
    case PTX_OP_cvt_float: return of_conversion(opcode);
    case PTX_OP_bra: return op->inst->guard ? RECIPE_BRANCH : RECIPE_CONTROL;
    case PTX_OP_match:
    case PTX_OP_redux: return RECIPE_REDUCE;
    case PTX_OP_shfl:
    case PTX_OP_movmatrix: return RECIPE_EXCHANGE;
    case PTX_OP_vote:
    case PTX_OP_activemask: return RECIPE_VOTE;
    case PTX_OP_ld: return op->access.space ? RECIPE_CONTROL : RECIPE_FREE;
    default: break;
    }
    if (op->access.space || !op->results.count)
        return RECIPE_CONTROL;
    return is_wide ? RECIPE_TWO_LOGIC : RECIPE_LOGIC;
}

/* A product of narrower factors takes less time in proportion. Doubles take longer still. The
 * warps of a warpgroup share the work, and the reading of its factors from shared memory. */
static GpuCost cost_of_product(const PtxInst *inst)
{
    const PtxOpcode *opcode = inst->opcode;
    GpuTileShape shape = gpu_tile_shape(opcode);
    bool implies_halves = opcode->types[2] == PTX_NONE;
    unsigned bits = implies_halves ? 16 : ptx_bits(opcode->types[1]);
    float work = (float)(shape.m * shape.n * shape.k) * (bits == 64 ? 16 : (float)bits / 16);
    if (opcode->op == PTX_OP_wgmma) {
        uint32_t rows = shape.n + (inst->operands[1].kind == PTX_VECTOR ? 0 : shape.m);
        float passes = (float)(rows * shape.k * bits) / 8 / SHARED_PASS_BYTES;
        return (GpuCost){{[GPU_ISSUE] = 1,
                          [GPU_TENSOR] = work / GPU_WARPGROUP / GPU_WARP,
                          [GPU_L1] = passes / GPU_WARPGROUP},
                         .latency = MMA_LATENCY};
    }
    float count = work > MMA_MULTIPLY_ADDS ? work / MMA_MULTIPLY_ADDS : 1;
    return (GpuCost){{[GPU_ISSUE] = count, [GPU_TENSOR] = work / GPU_WARP},
                     .latency = MMA_LATENCY + count * MMA_INTERVAL};
}

static bool makes_constant(const GpuListing *listing, const GpuOp *op)
{
    return op->results.count && listing->registers.items[op->results.items[0]].is_constant;
}

void gpu_assign_costs(GpuListing *listing)
{
    VEC_FOR_EACH (op, &listing->ops) {
        PtxOp kind = gpu_op_kind(op);
        if (kind == PTX_OP_mma || kind == PTX_OP_wgmma)
            op->cost = cost_of_product(op->inst);
        else if (!makes_constant(listing, op))
            op->cost = recipes[recipe_of(listing, op)];
        op->cost.uses[GPU_TEXTURE] = op->access.space == GPU_IMAGE;
        op->cost.uses[GPU_BARRIER] = kind == PTX_OP_barrier || kind == PTX_OP_barrier_red;
    }
}
