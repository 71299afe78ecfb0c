/* wgmma. Each warp of the warpgroup computes its 16 rows of the product at once, which is one of
 * the moments that PTX allows. For a shuffled schedule, the pass delay-sums then withholds them. */
#include "assembler/from_ptx/matrix.h"
#include "format/cubin/deferred.h"
#include "kernel_rt/routines/routines.h"

enum { WARPGROUP_THREADS = 128, A_REGISTERS = 4, ROW_BITS = 256, MOST_D_REGISTERS = 128 };
/* The operands. Those of a sparse product's metadata come between the two groups. */
enum { D, A, B, METADATA, SELECTOR };
enum { KEEPS_D, SCALE_A, SCALE_B, FIRST_TRANSPOSE };

static bool is_sparse(const Translator *t)
{
    return named(t, "wgmma.mma_async.sp");
}

static unsigned later_operand(const Translator *t, unsigned place)
{
    return (is_sparse(t) ? SELECTOR : B) + 1 + place;
}

static bool is_negative(Translator *t, unsigned index)
{
    int64_t scale = is_given(t, index) ? sign_extend(operand(t, index)->value, 32) : 1;
    if (scale != 1 && scale != -1)
        refuse(t, "a matrix is scaled by 1 or -1");
    return scale < 0;
}

static bool is_transposed(Translator *t, unsigned index)
{
    if (operand(t, index)->value > 1)
        refuse(t, "1 transposes a matrix, and 0 leaves it");
    return operand(t, index)->value == 1;
}

static unsigned named_selector(Translator *t, unsigned element_bits)
{
    uint64_t selector = operand(t, SELECTOR)->value;
    if (selector > (element_bits >= 16))
        refuse(t, "the selector must be 0 or, for elements of 16 bits or more, 1");
    return selector & 1;
}

static TileProduct named_product(Translator *t)
{
    unsigned bits = ptx_bits(type_at(t, 1));
    TileProduct product = {0};
    product.m = 16;
    product.n = 8;
    product.is_sparse = is_sparse(t);
    product.k = (ROW_BITS << product.is_sparse) / bits;
    product.selector = product.is_sparse ? named_selector(t, bits) : 0;
    product.strips = t->inst->opcode->columns / 8;
    product.c = product.d = tile_type(type_at(t, 0));
    product.a = tile_type(type_at(t, 1));
    product.b = tile_type(type_at(t, 2));
    product.saturates = has(t, PTX_SATFINITE);
    product.a_is_shared = operand(t, A)->kind != PTX_VECTOR;
    product.negates =
        is_negative(t, later_operand(t, SCALE_A)) != is_negative(t, later_operand(t, SCALE_B));
    if (bits != 16)
        return product;
    unsigned transpose = later_operand(t, FIRST_TRANSPOSE);
    if (is_given(t, transpose + 1) != product.a_is_shared)
        refuse(t, "A can be transposed if, and only if, it is in shared memory");
    product.a_is_transposed = product.a_is_shared && is_transposed(t, transpose);
    product.b_is_transposed = is_transposed(t, transpose + product.a_is_shared);
    return product;
}

void expand_wgmma(Translator *t)
{
    TileProduct product = named_product(t);
    PtxWord type = tile_register_type(product.d);
    unsigned count = product.strips * (product.d == TILE_F16 ? 2 : 4);
    Value values[WARPGROUP_FIRST_D + MOST_D_REGISTERS], *d = values + WARPGROUP_FIRST_D;
    values[WARPGROUP_SHARED_BYTES] = shared_bytes(t);
    values[WARPGROUP_KEEPS_D] = get(t, later_operand(t, KEEPS_D));
    values[WARPGROUP_METADATA] = product.is_sparse ? get(t, METADATA) : k32(t, 0);
    values[WARPGROUP_B] = get(t, B);
    for (unsigned i = 0; product.a_is_shared && i < A_REGISTERS; i++)
        values[WARPGROUP_A + i] = i ? k32(t, 0) : read_operand(t, operand(t, A), PTX_B64);
    if (!product.a_is_shared)
        read_vector(t, operand(t, A), A_REGISTERS, PTX_B32, values + WARPGROUP_A);
    read_vector(t, operand(t, D), count, type, d);
    sync_lanes(t, k32(t, UINT32_MAX));
    IrInst *call = ir_service(&t->builder, CUBIN_SERVICE_MULTIPLY_SHARED, product.imm,
                              WARPGROUP_FIRST_D + count, values);
    for (unsigned i = 0; i < count; i++)
        d[i] = ir_result(&t->builder, call, WARPGROUP_FIRST_D + i, IR_I32);
    write_vector(t, operand(t, D), count, d, false);
}

void expand_wgmma_commit(Translator *t)
{
    if (t->defers_copies)
        ir_service(&t->builder, CUBIN_SERVICE_DEFER_PRODUCT, PRODUCT_COMMIT, 0, NULL);
}

/* A product is complete only when all four warps have read its operands: after this wait, programs
 * let one thread hand the shared memory back. So each warpgroup has a barrier of its own. */
void expand_wgmma_wait(Translator *t)
{
    if (t->defers_copies)
        ir_service(&t->builder, CUBIN_SERVICE_DEFER_PRODUCT, PRODUCT_WAIT, 1,
                   (Value[]){k64(t, operand(t, 0)->value)});
    Value warpgroup = op2_k(t, IR_UDIV, ir_special(&t->builder, IR_THREAD), WARPGROUP_THREADS);
    ir_emit(&t->builder, IR_BARRIER, IR_VOID, 0, 2,
            (Value[]){add_k(t, warpgroup, CUBIN_BARRIERS), k32(t, WARPGROUP_THREADS)});
}
