#include "tools/prof/model/metrics.h"

#include <fnmatch.h>
#include <string.h>

#include "tools/prof/model/cost.h"

const char *const event_names[CUBIN_EVENT_COUNT] = {
    [CUBIN_GLOBAL_LOAD] = "global_load",
    [CUBIN_GLOBAL_STORE] = "global_store",
    [CUBIN_GLOBAL_ATOMIC] = "global_atomic",
    [CUBIN_SHARED_LOAD] = "shared_load",
    [CUBIN_SHARED_STORE] = "shared_store",
    [CUBIN_SHARED_ATOMIC] = "shared_atomic",
    [CUBIN_INSTRUCTION] = "instruction",
    [CUBIN_BRANCH] = "branch",
    [CUBIN_DIVERGENT_BRANCH] = "divergent_branch",
    [CUBIN_LOCAL_LOAD] = "local_load",
    [CUBIN_LOCAL_STORE] = "local_store",
    [CUBIN_HALF_ADD] = "half_add",
    [CUBIN_HALF_MUL] = "half_mul",
    [CUBIN_HALF_FMA] = "half_fma",
    [CUBIN_SINGLE_ADD] = "single_add",
    [CUBIN_SINGLE_MUL] = "single_mul",
    [CUBIN_SINGLE_FMA] = "single_fma",
    [CUBIN_DOUBLE_ADD] = "double_add",
    [CUBIN_DOUBLE_MUL] = "double_mul",
    [CUBIN_DOUBLE_FMA] = "double_fma",
    [CUBIN_SPECIAL_FUNCTION] = "special_function",
};

const Metric metrics[METRIC_COUNT] = {
#define METRIC(name, title, heading, unit, event, formula, meaning) \
    {#name, title, heading, meaning, UNIT_##unit, CUBIN_##event},
#include "tools/prof/model/metrics.def"
};

MetricId metric_find(const char *name)
{
    static const struct {
        const char *name;
        MetricId id;
    } synonyms[] = {
        {"gld_request", METRIC_inst_executed_global_loads},
        {"gst_request", METRIC_inst_executed_global_stores},
        {"global_load_requests", METRIC_inst_executed_global_loads},
        {"global_store_requests", METRIC_inst_executed_global_stores},
        {"shared_load", METRIC_inst_executed_shared_loads},
        {"shared_store", METRIC_inst_executed_shared_stores},
        {"flops_sp", METRIC_flop_count_sp},
        {"flops_dp", METRIC_flop_count_dp},
    };
    for (size_t i = 0; i < ARRAY_LEN(synonyms); i++)
        if (strcmp(name, synonyms[i].name) == 0)
            return synonyms[i].id;
    MetricId id = 0;
    while (id < METRIC_COUNT && strcmp(name, metrics[id].name) != 0)
        id++;
    return id;
}

bool metric_needs_hardware(const char *name)
{
    static const char *const patterns[] = {
        "*_throughput", "*_utilization", "*_hit_rate", "*_overhead",
        "*_cycle*",     "*_occupancy",   "*ipc*",      "stall_*",
        "dram_*",       "l1_*",          "l2_*",       "tex_*",
        "sysmem_*",     "local_*",       "surface_*",  "ecc_*",
        "pcie_*",       "nvlink_*",      "sm_*",       "inst_*",
        "issue_*",      "cf_*",          "ldst_*",     "flop_*_efficiency",
        "active_*",     "warp_nonpred*", "*_launched", "*__*",
    };
    for (size_t i = 0; i < ARRAY_LEN(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static double percent(uint64_t part, uint64_t whole)
{
    return 100 * ratio(part, whole);
}

#define C(event) counts->of[CUBIN_##event]

/* From the additions of some precision, which its multiplications and fused ones follow. */
static uint64_t flops(const Count *adds)
{
    return adds[0].threads + adds[1].threads + 2 * adds[2].threads;
}

static uint64_t all_flops(const Counts *counts)
{
    return flops(&C(HALF_ADD)) + flops(&C(SINGLE_ADD)) + flops(&C(DOUBLE_ADD));
}

static uint64_t bytes_moved(const Counts *counts)
{
    return CUBIN_SECTOR_BYTES * (C(GLOBAL_LOAD).transactions + C(GLOBAL_STORE).transactions +
                                 C(GLOBAL_ATOMIC).transactions);
}

void metrics_evaluate(const Counts *counts, double values[METRIC_COUNT])
{
#define METRIC(name, title, heading, unit, event, formula, meaning) \
    {                                                               \
        __attribute__((unused)) Count it = C(event);                \
        values[METRIC_##name] = (double)(formula);                  \
    }
#include "tools/prof/model/metrics.def"
}
