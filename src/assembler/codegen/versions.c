#include "assembler/codegen/versions.h"

#include <string.h>

enum { MOST_GROUPS = CUBIN_MAX_BLOCK_THREADS / WARP_SIZE };

static bool differs_from_previous(const Emitter *e, const uint64_t *threads, uint32_t group)
{
    size_t lanes = e->geometry->lanes;
    return memcmp(threads + group * lanes, threads + (group - 1) * lanes, lanes * sizeof *threads);
}

const uint64_t *lanes_in_version(const Emitter *e, const IrInst *value)
{
    const uint64_t *threads = vect_thread_values(e->kernel, value);
    for (uint32_t i = 1; threads && i < e->version.count; i++)
        if (differs_from_previous(e, threads, e->version.first + i))
            return NULL;
    return threads ? threads + (size_t)e->version.first * e->geometry->lanes : NULL;
}

WarpVersion every_group(const Emitter *e)
{
    return (WarpVersion){0, e->geometry->threads / e->geometry->lanes};
}

static void mark_boundaries(const Emitter *e, const IrInst *condition, bool *begins)
{
    const uint64_t *threads = vect_thread_values(e->kernel, condition);
    for (uint32_t group = 1; threads && group < every_group(e).count; group++)
        begins[group] |= differs_from_previous(e, threads, group);
}

/* Returns the size of the region. */
static uint32_t survey_region(const Emitter *e, const IrBlock *head, bool *begins)
{
    uint32_t size = 0;
    for (uint32_t id = head->id; id < head->subtree_end;) {
        const IrBlock *block = e->kernel->fn->blocks.items[id];
        if (block != head && block->starts_region) {
            id = block->subtree_end;
            continue;
        }
        IR_FOR_EACH_INST (inst, block) {
            size += inst->arg_count != 0;
            bool steers = inst->op == IR_BRANCH || (inst->type == IR_I1 && inst->op != IR_PHI);
            for (uint32_t i = 0; steers && i < inst->arg_count; i++)
                if (inst->args[i]->type == IR_I1 && !e->kernel->values[inst->id].is_fixed)
                    mark_boundaries(e, inst->args[i], begins);
        }
        id++;
    }
    return size;
}

uint32_t divide_into_versions(Emitter *e, const IrBlock *head, WarpVersion *versions)
{
    enum { LARGEST_DIVIDED_REGION = 200 };
    bool begins[MOST_GROUPS] = {true};
    uint32_t groups = every_group(e).count, count = 0;
    versions[0] = every_group(e);
    if (!vect_is_specialised(e->kernel))
        return 1;
    uint32_t size = survey_region(e, head, begins);
    begins[groups - 1] |= vect_block_threads(e->kernel) < e->geometry->threads;
    for (uint32_t group = 0; group < groups; group++)
        count += begins[group];
    if (count > MOST_WARP_VERSIONS || size > LARGEST_DIVIDED_REGION ||
        (count - 1) * size > e->version_budget)
        return 1;
    e->version_budget -= (count - 1) * size / 2; /* most copies lose a branch */
    count = 0;
    for (uint32_t group = 0; group < groups; group++) {
        if (begins[group])
            versions[count++] = (WarpVersion){group, 0};
        versions[count - 1].count++;
    }
    return count;
}
