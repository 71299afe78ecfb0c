#include <string.h>

#include "assembler/vector_ir/copy.h"
#include "assembler/vector_opt/passes.h"

enum {
    MOST_GROUPS = CUBIN_MAX_BLOCK_THREADS / WARP_SIZE,
    MOST_VERSIONS = 4,
    LARGEST_VERSIONED_REGION = 200,
};

/* A value that follows from the thread's number alone. */
typedef struct Fixed {
    bool is_fixed;
    const uint64_t *threads; /* what it is in each, once that has been asked */
} Fixed;

typedef struct Versioner {
    VirKernel *kernel;
    Arena scratch;
    Fixed *fixed; /* by VirInst.id, for those that were there before the pass */
} Versioner;

/* Consecutive groups of a block. */
typedef struct Groups {
    uint32_t first, count;
} Groups;

static bool is_fixed(const Versioner *v, const VirInst *value)
{
    return vir_is_constant(value) || v->fixed[value->id].is_fixed;
}

static bool follows_from_thread(const Versioner *v, const VirInst *inst)
{
    if (inst->op == IR_SPECIAL)
        return inst->imm == IR_THREAD;
    /* The lanes that enter such a region are the threads that the block has. */
    if (inst->op == VIR_ENTER)
        return inst->blocks[0]->kind == VIR_REGION_WHOLE;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!is_fixed(v, inst->args[i]))
            return false;
    return vir_evaluate(inst, (uint64_t[IR_MOST_PURE_ARGS]){0}, &(uint64_t){0});
}

static uint64_t leaf_in_thread(const VirKernel *kernel, const VirInst *leaf, uint32_t thread)
{
    switch (leaf->op) {
    case IR_CONST: return leaf->imm;
    case VIR_LANES: return vir_has_lane(leaf, thread % kernel->geometry->lanes);
    case VIR_ENTER: return thread < vect_block_threads(kernel->plan);
    default: return thread;
    }
}

static const uint64_t *in_each_thread(Versioner *v, const VirInst *value)
{
    Fixed *fixed = &v->fixed[value->id];
    if (fixed->threads)
        return fixed->threads;
    const uint64_t *columns[IR_MOST_PURE_ARGS] = {0};
    for (uint32_t i = 0; i < value->arg_count; i++)
        columns[i] = in_each_thread(v, value->args[i]);
    uint64_t *threads = ARENA_ARRAY(&v->scratch, uint64_t, v->kernel->geometry->threads);
    for (uint32_t thread = 0; thread < v->kernel->geometry->threads; thread++) {
        uint64_t args[IR_MOST_PURE_ARGS] = {0};
        for (uint32_t i = 0; i < value->arg_count; i++)
            args[i] = columns[i][thread];
        if (value->arg_count)
            vir_evaluate(value, args, &threads[thread]);
        else
            threads[thread] = leaf_in_thread(v->kernel, value, thread);
    }
    return fixed->threads = threads;
}

static bool differs_from_previous(Versioner *v, const VirInst *value, uint32_t group)
{
    size_t lanes = v->kernel->geometry->lanes;
    const uint64_t *own = in_each_thread(v, value) + group * lanes;
    return memcmp(own, own - lanes, lanes * sizeof *own) != 0;
}

/* ---- Dividing the groups ---- */

static void mark_boundaries(Versioner *v, const VirInst *condition, Groups all, bool *begins)
{
    if (condition->type != IR_I1 || vir_is_constant(condition) || !is_fixed(v, condition))
        return;
    for (uint32_t i = 1; i < all.count; i++)
        begins[i] |= differs_from_previous(v, condition, all.first + i);
}

/* Marks each group that differs from the one before in a condition that steers the body. */
static void find_boundaries(Versioner *v, const VirBody *body, Groups all, bool *begins)
{
    for (const VirInst *inst = body->first; inst;) {
        bool steers = inst->op == VIR_FORK || (inst->type == IR_I1 && !is_fixed(v, inst));
        for (uint32_t i = 0; steers && i < inst->arg_count; i++)
            mark_boundaries(v, inst->args[i], all, begins);
        if (inst->op == VIR_ENTER)
            mark_boundaries(v, inst, all, begins);
        inst = inst->op == VIR_FORK ? vir_skip(inst, body) : vir_next(inst, body);
    }
}

/* Returns how many versions there are to be. */
static uint32_t divide(Versioner *v, const VirBody *body, Groups all, Groups *versions)
{
    bool begins[MOST_GROUPS] = {true};
    uint32_t size = vir_size(body, LARGEST_VERSIONED_REGION), count = 0;
    versions[0] = all;
    if (size > LARGEST_VERSIONED_REGION)
        return 1;
    find_boundaries(v, body, all, begins);
    for (uint32_t i = 0; i < all.count; i++)
        count += begins[i];
    if (count > MOST_VERSIONS || (count - 1) * size > v->kernel->copy_budget)
        return 1;
    v->kernel->copy_budget -= (count - 1) * size / 2; /* most copies lose a branch */
    count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (begins[i])
            versions[count++] = (Groups){all.first + i, 0};
        versions[count - 1].count++;
    }
    return count;
}

/* ---- Making the versions ---- */

/* The constant that a fixed condition is in all of these groups; or NULL. */
static VirInst *constant_in(Versioner *v, const VirInst *condition, Groups groups)
{
    uint32_t lanes = v->kernel->geometry->lanes;
    for (uint32_t i = 1; i < groups.count; i++)
        if (differs_from_previous(v, condition, groups.first + i))
            return NULL;
    const uint64_t *own = in_each_thread(v, condition) + (size_t)groups.first * lanes;
    uint64_t words[VIR_MASK_WORDS] = {0};
    for (uint32_t lane = 0; lane < lanes; lane++)
        words[lane / 64] |= own[lane] << lane % 64;
    return vir_lanes(v->kernel, words);
}

static void copy_for(Versioner *v, const VirBuilder *to, const VirBody *from, Groups groups)
{
    VirCopier copier = vir_begin_copy(v->kernel);
    VIR_FOR_EACH (inst, from) {
        bool is_condition = inst->type == IR_I1 && is_fixed(v, inst);
        VirInst *constant = is_condition ? constant_in(v, inst, groups) : NULL;
        if (constant)
            vir_substitute(&copier, inst, constant);
    }
    vir_copy_body(&copier, to, from);
}

static bool has_fixed_condition(const Versioner *v, const VirBody *body)
{
    VIR_FOR_EACH (inst, body)
        if (inst->type == IR_I1 && is_fixed(v, inst))
            return true;
    return false;
}

static void version_loop(Versioner *v, VirInst *loop)
{
    Groups versions[MOST_VERSIONS];
    uint32_t count =
        divide(v, &loop->bodies[0], (Groups){(uint32_t)loop->imm, loop->count}, versions);
    for (uint32_t i = 0; i < count; i++) {
        VirBuilder b = vir_before(v->kernel, loop);
        VirInst *version = vir_statement(&b, VIR_FOR_GROUPS, NULL);
        version->imm = versions[i].first;
        version->count = versions[i].count;
        b = vir_within(v->kernel, version, 0);
        copy_for(v, &b, &loop->bodies[0], versions[i]);
    }
    vir_remove(loop);
}

/* The scheduler calls the same code for every warp, so there can be only one version. */
static void fold_region(Versioner *v, VirInst *region)
{
    const Geometry *geometry = v->kernel->geometry;
    VirBody old = {0};
    vir_move_all(&region->bodies[0], &old, NULL);
    VirBuilder b = vir_within(v->kernel, region, 0);
    copy_for(v, &b, &old, (Groups){0, geometry->threads / geometry->lanes});
}

static bool holds_code_of_group(const VirInst *inst)
{
    return inst->op == VIR_FOR_GROUPS ||
           (inst->op == VIR_REGION && inst->blocks[0]->kind == VIR_REGION_INDEPENDENT);
}

bool vopt_version_warps(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan))
        return false;
    Versioner v = {kernel, {0}, ARENA_ARRAY(kernel->arena, Fixed, kernel->inst_count)};
    VIR_FOR_EACH (inst, &kernel->body)
        v.fixed[inst->id].is_fixed = follows_from_thread(&v, inst);
    VirInsts holders = vir_find_all(kernel, holds_code_of_group);
    bool changed = false;
    VEC_FOR_EACH (holder, &holders) {
        if (!has_fixed_condition(&v, &(*holder)->bodies[0]))
            continue;
        if ((*holder)->op == VIR_FOR_GROUPS)
            version_loop(&v, *holder);
        else
            fold_region(&v, *holder);
        changed = true;
    }
    arena_free(&v.scratch);
    return changed;
}
