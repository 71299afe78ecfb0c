#include "tools/prof/trace/profile.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/sort.h"

#define AS_TEXT(id, text, ...) text,
const char *const activity_categories[ACTIVITY_KIND_COUNT] = {ACTIVITY_KINDS(AS_TEXT)};
const char *const storage_names[STORAGE_KIND_COUNT] = {STORAGE_KINDS(AS_TEXT)};
const char *const label_kinds[LABEL_KIND_COUNT] = {"device", "thread", "stream"};

Profile profile_start(Arena *arena)
{
    Profile profile = {arena, .rank = -1, .command = "", .metrics = "",
                       .labels_by_id.arena = arena};
    VEC_PUSH(arena, &profile.names, "");
    return profile;
}

void profile_add(Profile *profile, const Activity *activity)
{
    if (!profile->activities.count || activity->start < profile->first_start)
        profile->first_start = activity->start;
    profile->last_end = max_u64(profile->last_end, activity->start + activity->duration);
    profile->totals[activity->kind]++;
    activities_add(&profile->activities, activity);
}

void profile_add_label(Profile *profile, Label label)
{
    Label *known = map_get(&profile->labels_by_id, &label, offsetof(Label, name));
    if (!known) {
        known = ARENA_NEW(profile->arena, Label);
        map_put(&profile->labels_by_id, &label, offsetof(Label, name), known);
        VEC_PUSH(profile->arena, &profile->labels, known);
    }
    *known = label;
}

static int compare_lines(const void *left, const void *right, void *profile)
{
    const Line *a = *(Line *const *)left, *b = *(Line *const *)right;
    if (a->file != b->file)
        return strcmp(profile_name(profile, a->file), profile_name(profile, b->file));
    return (a->number > b->number) - (a->number < b->number);
}

void profile_finish(Profile *profile)
{
    VEC_FOR_EACH (kernel, &profile->kernels)
        sort_with_context((void *)(*kernel)->lines.items, (*kernel)->lines.count, sizeof(Line *),
                          compare_lines, profile);
}

void profile_free(Profile *profile)
{
    activities_free(&profile->activities);
}

const char *profile_name(const Profile *profile, Name name)
{
    return name < profile->names.count ? profile->names.items[name] : "";
}

const char *profile_label(const Profile *profile, LabelKind kind, uint32_t id)
{
    const Label *label =
        map_get(&profile->labels_by_id, &(Label){kind, id, 0}, offsetof(Label, name));
    return profile_name(profile, label ? label->name : 0);
}

const char *profile_source(const Profile *profile, Name file)
{
    VEC_FOR_EACH (source, &profile->sources)
        if (source->file == file)
            return source->text;
    return NULL;
}

Title profile_title(const Profile *profile, LabelKind kind, uint32_t id)
{
    Title title;
    const char *label = profile_label(profile, kind, id);
    if (*label)
        snprintf(title.text, sizeof title.text, "%.140s (%u)", label, id);
    else
        snprintf(title.text, sizeof title.text, "%s %u",
                 (const char *[]){"Device", "Thread", "Stream"}[kind], id);
    return title;
}
