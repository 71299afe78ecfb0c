/* Nsight Compute's report, from a profile that has each launch as a kernel of its own. */
#pragma once

#include "tools/prof/report/printer.h"
#include "tools/prof/trace/profile.h"

/* id, the name that --section takes, its title, whether the basic set has it */
#define NCU_SECTIONS(X)                                                                   \
    X(SPEED, "SpeedOfLight", "GPU Speed Of Light Throughput", true)                       \
    X(ROOFLINE, "SpeedOfLight_RooflineChart", "GPU Speed Of Light Roofline Chart", false) \
    X(COMPUTE, "ComputeWorkloadAnalysis", "Compute Workload Analysis", false)             \
    X(MEMORY, "MemoryWorkloadAnalysis", "Memory Workload Analysis", false)                \
    X(WARPS, "WarpStateStats", "Warp State Statistics", false)                            \
    X(INSTRUCTIONS, "InstructionStats", "Instruction Statistics", false)                  \
    X(LAUNCH, "LaunchStats", "Launch Statistics", true)                                   \
    X(OCCUPANCY, "Occupancy", "Occupancy", true)                                          \
    X(SOURCE, "SourceCounters", "Source Counters", false)

#define AS_NCU_SECTION(id, ...) NCU_##id,
typedef enum NcuSection { NCU_SECTIONS(AS_NCU_SECTION) NCU_NONE } NcuSection;
#undef AS_NCU_SECTION

typedef struct NcuSectionInfo {
    const char *name, *title;
    bool is_basic;
} NcuSectionInfo;

extern const NcuSectionInfo ncu_sections[NCU_NONE];

typedef struct NcuRequest {
    bool sections[NCU_NONE];
    VEC(const char *) metrics; /* one that we lack is shown as n/a */
    bool is_raw, has_base_units;
} NcuRequest;

/* Adds the metrics that have this name, or this name and a suffix. False if there are none. */
bool ncu_request_metric(NcuRequest *request, Arena *arena, const char *name);
void ncu_print_metric_names(FILE *out);
void ncu_print_report(Printer *p, const Profile *profile, const NcuRequest *request);
