/* A product is computed at its issue, but a GPU may read its operands at any time until the wait.
 * So if they have changed by then, the warp's sums never become usable. */
#include "driver/cpu/launch/late_products.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/random.h"
#include "format/cubin/deferred.h"
#include "kernel_rt/routines/routines.h"

/* With more than so many pending, a warp's oldest product has read its operands. */
enum { MOST_PENDING = 64, CHUNK_BYTES = 16 };

typedef struct Product {
    uint64_t arguments[WARPGROUP_FIRST_D], imm;
    uint64_t group, digest; /* of its operands in shared memory */
} Product;

typedef struct LateProducts {
    uint64_t committed, finished; /* groups */
    uint64_t first, end;          /* of the pending products, which lie in a ring */
    bool is_spoiled;
    Product ring[MOST_PENDING];
} LateProducts;

static uint64_t digest_operands(CubinContext *context, const Product *product)
{
    CubinLanes values[WARPGROUP_FIRST_D];
    for (size_t i = 0; i < WARPGROUP_FIRST_D; i++)
        values[i][0] = product->arguments[i];
    uint64_t digest = 0;
    for (unsigned operand = WARPGROUP_B; operand <= WARPGROUP_A; operand++) {
        uint32_t offsets[WARPGROUP_MOST_CHUNKS];
        uint32_t count = warpgroup_chunks(context, product->imm, values, operand, offsets);
        for (uint32_t i = 0; i < count; i++)
            digest = scramble(digest) ^ hash_bytes(context->shared + offsets[i], CHUNK_BYTES);
    }
    return digest;
}

static void retire_oldest(CubinContext *context, LateProducts *products)
{
    const Product *oldest = &products->ring[products->first++ % MOST_PENDING];
    products->is_spoiled |= digest_operands(context, oldest) != oldest->digest;
}

static uint64_t issue(CubinContext *context, LateProducts *products, CubinLanes *values)
{
    if (products->end - products->first == MOST_PENDING)
        retire_oldest(context, products);
    Product *product = &products->ring[products->end++ % MOST_PENDING];
    for (size_t i = 0; i < WARPGROUP_FIRST_D; i++)
        product->arguments[i] = values[i][0];
    product->imm = values[WARPGROUP_FIRST_D][0];
    product->group = products->committed + 1;
    product->digest = digest_operands(context, product);
    return product->group;
}

static void wait_for_groups(CubinContext *context, LateProducts *products, uint64_t pending)
{
    if (products->committed > products->finished + pending)
        products->finished = products->committed - pending;
    while (products->first < products->end &&
           products->ring[products->first % MOST_PENDING].group <= products->finished)
        retire_oldest(context, products);
}

static LateProducts *products_of(CubinContext *context)
{
    BlockContext *block = block_context_of(context);
    if (!block->products)
        block->products =
            calloc(div_round_up(grid_block_threads(block->grid), WARP_SIZE), sizeof(LateProducts));
    if (!block->products)
        fault_raise(context, FAULT_NO_MEMORY, 0, NULL);
    return &block->products[context->warp];
}

/* Lanes may come to a commit or a wait apart. The first lane counts for the warp. */
void service_defer_product(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    LateProducts *products = products_of(context);
    bool counts = mask & 1;
    uint64_t group = products->is_spoiled ? 0 : products->finished;
    if (imm == PRODUCT_ISSUE)
        group = issue(context, products, values);
    else if (imm == PRODUCT_COMMIT)
        products->committed += counts;
    else if (imm == PRODUCT_WAIT && counts)
        wait_for_groups(context, products, values[0][0]);
    if (imm == PRODUCT_ISSUE || imm == PRODUCT_LATEST)
        FOR_EACH_LANE (lane, mask)
            values[0][lane] = group;
}

void late_products_forget(BlockContext *block)
{
    free(block->products);
    block->products = NULL;
}
