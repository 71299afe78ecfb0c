/* Loop distribution and interchange, as in Allen and Kennedy, "Optimizing Compilers for Modern
 * Architectures". Both are always legal here: within a region, groups may run in any order. */
#include "assembler/vector_opt/passes.h"

static bool is_blocks_around_groups(const VirInst *inst)
{
    if (inst->op != VIR_FOR_BLOCKS)
        return false;
    for (const VirInst *inner = inst->bodies[0].first; inner; inner = inner->next)
        if (inner->op != VIR_FOR_GROUPS)
            return false;
    return true;
}

static void interchange(VirKernel *kernel, VirInst *blocks)
{
    for (VirInst *groups = blocks->bodies[0].first; groups; groups = groups->next) {
        VirInst *inner = vir_clone_inst(kernel, blocks);
        vir_move_all(&groups->bodies[0], &inner->bodies[0], NULL);
        vir_insert(&groups->bodies[0], NULL, inner);
    }
    vir_move_all(&blocks->bodies[0], blocks->body, blocks);
    vir_remove(blocks);
}

bool vopt_interchange_groups(VirKernel *kernel)
{
    bool has_rows = kernel->plan->options.block.x < vect_block_threads(kernel->plan);
    if (!has_rows || kernel->geometry->coarsening == 1)
        return false;
    VirInsts nests = vir_find_all(kernel, is_blocks_around_groups);
    VEC_FOR_EACH (nest, &nests)
        interchange(kernel, *nest);
    return nests.count != 0;
}
