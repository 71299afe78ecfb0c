/* All that is known of one process's run. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "gpu/card.h"
#include "tools/prof/model/metrics.h"
#include "tools/prof/model/prediction.h"
#include "tools/prof/trace/activities.h"

typedef struct Line {
    Name file;
    uint32_t number;
    Counts counts;
    Sample *samples[CUBIN_ACCESS_EVENTS];
} Line;

typedef struct Kernel {
    Name name;
    uint32_t device;
    uint64_t launches;
    Spread spreads[METRIC_COUNT];
    Prediction longest; /* of its launches; zeros if times are measured */
    VEC(Line *) lines;  /* by file and number */
} Kernel;

typedef struct Source {
    Name file;
    const char *text;
} Source;

typedef struct Label {
    uint32_t kind, id;
    Name name;
} Label;

typedef struct Profile {
    Arena *arena;
    uint32_t pid;
    int32_t rank; /* under MPI; else -1 */
    const char *command;
    const char *metrics; /* those that were asked for, with commas between */
    bool is_on_cpu, is_counted;
    uint64_t lost;
    const GpuCard *card;      /* whose times these are, if they are predicted */
    struct Profile *baseline; /* an earlier run to show beside it; or NULL */

    VEC(const char *) names;
    VEC(const char *) variables; /* NAME=value */
    VEC(Label *) labels;
    Map labels_by_id;
    VEC(Kernel *) kernels;
    VEC(Source) sources;

    Activities activities;
    uint64_t totals[ACTIVITY_KIND_COUNT];
    uint64_t first_start, last_end;
} Profile;

Profile profile_start(Arena *arena);
void profile_add(Profile *profile, const Activity *activity);
void profile_add_label(Profile *profile, Label label);
/* After the last addition. */
void profile_finish(Profile *profile);
/* What is not in the arena. */
void profile_free(Profile *profile);

/* Empty for one that the profile lacks. */
const char *profile_name(const Profile *profile, Name name);
const char *profile_label(const Profile *profile, LabelKind kind, uint32_t id);
/* NULL if the file could not be read. */
const char *profile_source(const Profile *profile, Name file);

/* For people: "NVIDIA H100 (0)", "Stream 7", "Thread 123", with any names the program gave. */
typedef struct Title {
    char text[160];
} Title;
Title profile_title(const Profile *profile, LabelKind kind, uint32_t id);

extern const char *const activity_categories[ACTIVITY_KIND_COUNT];
extern const char *const storage_names[STORAGE_KIND_COUNT];
extern const char *const label_kinds[LABEL_KIND_COUNT];
