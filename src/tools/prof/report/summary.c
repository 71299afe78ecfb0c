#include "tools/prof/report/summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/sort.h"

typedef struct Summariser {
    Profile *profile;
    Map stats_by_key; /* by their list and name */
    Summary whole;
    Map ranges_by_key;
    RangeSummaries ranges, open;
} Summariser;

static void count(Summariser *s, TimeStatsList *list, const Activity *activity)
{
    uintptr_t key[] = {(uintptr_t)list, activity->name};
    TimeStats *stats = map_get(&s->stats_by_key, key, sizeof key);
    if (!stats) {
        stats = ARENA_NEW(s->profile->arena, TimeStats);
        *stats = (TimeStats){.name = activity->name, .min = UINT64_MAX};
        map_put(&s->stats_by_key, key, sizeof key, stats);
        VEC_PUSH(s->profile->arena, &list->rows, stats);
    }
    stats->calls++;
    stats->total += activity->duration;
    stats->min = min_u64(stats->min, activity->duration);
    stats->max = max_u64(stats->max, activity->duration);
    list->total += activity->duration;
}

static void count_in(Summariser *s, Summary *summary, const Activity *activity)
{
    if (activity_is_on_device(activity))
        count(s, &summary->device, activity);
    else if (activity->kind == ACTIVITY_CALL)
        count(s, &summary->api, activity);
}

static int longest_first(const void *left, const void *right, void *profile)
{
    const TimeStats *a = *(TimeStats *const *)left, *b = *(TimeStats *const *)right;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return strcmp(profile_name(profile, a->name), profile_name(profile, b->name));
}

static void sort(Profile *profile, Summary *summary)
{
    TimeStatsList *lists[] = {&summary->device, &summary->api};
    for (size_t i = 0; i < ARRAY_LEN(lists); i++)
        sort_with_context((void *)lists[i]->rows.items, lists[i]->rows.count, sizeof(TimeStats *),
                          longest_first, profile);
}

static void count_in_whole(void *state, const Activity *activity)
{
    Summariser *s = state;
    count_in(s, &s->whole, activity);
}

Summary summarise(Profile *profile)
{
    Summariser s = {profile, .stats_by_key.arena = profile->arena};
    activities_visit(&profile->activities, count_in_whole, &s);
    sort(profile, &s.whole);
    return s.whole;
}

static void open_range(Summariser *s, const Activity *activity)
{
    Arena *arena = s->profile->arena;
    uint32_t key[] = {activity->thread, activity->detail, activity->name};
    RangeSummary *range = map_get(&s->ranges_by_key, key, sizeof key);
    if (!range) {
        range = ARENA_NEW(arena, RangeSummary);
        *range = (RangeSummary){.thread = key[0], .domain = key[1], .name = key[2]};
        map_put(&s->ranges_by_key, key, sizeof key, range);
        VEC_PUSH(arena, &s->ranges, range);
    }
    count(s, &range->own, activity);
    if (!range->open_until)
        VEC_PUSH(arena, &s->open, range);
    range->open_until = max_u64(range->open_until, activity->start + activity->duration + 1);
}

static void count_in_ranges(void *state, const Activity *activity)
{
    Summariser *s = state;
    if (activity->kind == ACTIVITY_RANGE) {
        open_range(s, activity);
        return;
    }
    for (uint32_t i = s->open.count; i-- > 0;) {
        RangeSummary *range = s->open.items[i];
        if (range->open_until <= activity->issued) {
            range->open_until = 0;
            s->open.items[i] = VEC_POP(&s->open);
        } else if (range->thread == activity->thread) {
            count_in(s, &range->within, activity);
        }
    }
}

static void add_to(void *list, const Activity *activity)
{
    activities_add(list, activity);
}

static int compare_ranges(const void *left, const void *right, void *profile)
{
    const RangeSummary *a = *(RangeSummary *const *)left, *b = *(RangeSummary *const *)right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return strcmp(profile_name(profile, a->domain), profile_name(profile, b->domain))
               ?: strcmp(profile_name(profile, a->name), profile_name(profile, b->name));
}

RangeSummaries summarise_ranges(Profile *profile)
{
    Summariser s = {profile, .stats_by_key.arena = profile->arena,
                    .ranges_by_key.arena = profile->arena};
    if (!profile->totals[ACTIVITY_RANGE])
        return s.ranges;
    Activities as_issued = {.order = BY_ISSUE};
    activities_visit(&profile->activities, add_to, &as_issued);
    activities_visit(&as_issued, count_in_ranges, &s);
    profile->activities.error = profile->activities.error ?: as_issued.error;
    activities_free(&as_issued);
    VEC_FOR_EACH (range, &s.ranges)
        sort(profile, &(*range)->within);
    sort_with_context((void *)s.ranges.items, s.ranges.count, sizeof(RangeSummary *),
                      compare_ranges, profile);
    return s.ranges;
}
