#include "tools/prof/trace/activities.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/sort.h"

enum { RUN_LENGTH = 1 << 16, BATCH_LENGTH = 64 };

static int compare(const void *left, const void *right, void *order)
{
    const Activity *a = left, *b = right;
    bool by_start = *(ActivityOrder *)order == BY_START;
    uint64_t keys[][2] = {
        {by_start ? a->start : a->issued, by_start ? b->start : b->issued},
        {a->kind != ACTIVITY_RANGE, b->kind != ACTIVITY_RANGE},
        {b->duration, a->duration},
        {a->correlation, b->correlation},
    };
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void sort_latest(Activities *list)
{
    sort_with_context(list->latest, list->latest_count, sizeof(Activity), compare, &list->order);
}

static FILE *open_nameless_file(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/heddle-sort-XXXXXX", temporary_folder());
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    unlink(path);
    return fdopen(fd, "w");
}

static bool make_room(Activities *list)
{
    if (list->latest_capacity < RUN_LENGTH) {
        size_t capacity = list->latest_capacity ? 4 * list->latest_capacity : BATCH_LENGTH;
        Activity *more = realloc(list->latest, capacity * sizeof *more);
        if (more) {
            list->latest = more;
            list->latest_capacity = capacity;
        }
        return more != NULL;
    }
    sort_latest(list);
    if (!(list->runs || (list->runs = open_nameless_file())) ||
        fwrite(list->latest, sizeof(Activity), RUN_LENGTH, list->runs) != RUN_LENGTH ||
        fflush(list->runs))
        return false;
    list->latest_count = 0;
    return true;
}

void activities_add(Activities *list, const Activity *activity)
{
    if (!list->error && list->latest_count == list->latest_capacity && !make_room(list))
        list->error = errno;
    if (list->error)
        return;
    list->latest[list->latest_count++] = *activity;
    list->count++;
}

/* What is left of one run. */
typedef struct Run {
    const Activity *next, *end;
    uint64_t unread, stop; /* in the file */
    Activity *batch;
} Run;

static bool refill(Activities *list, Run *run)
{
    size_t bytes = BATCH_LENGTH * sizeof(Activity);
    if (run->unread == run->stop)
        return false;
    if (pread(fileno(list->runs), run->batch, bytes, (off_t)(run->unread * sizeof(Activity))) !=
        (ssize_t)bytes) {
        list->error = EIO;
        return false;
    }
    *run = (Run){run->batch, run->batch + BATCH_LENGTH, run->unread + BATCH_LENGTH, run->stop,
                 run->batch};
    return true;
}

static void sift_down(Activities *list, Run *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child +=
            child + 1 < count && compare(heap[child + 1].next, heap[child].next, &list->order) < 0;
        if (compare(heap[at].next, heap[child].next, &list->order) <= 0)
            break;
        Run parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

void activities_visit(Activities *list, void (*visit)(void *state, const Activity *), void *state)
{
    size_t filed = (list->count - list->latest_count) / RUN_LENGTH, count = 0;
    Run *heap = calloc(1, (filed + 1) * sizeof(Run) + filed * BATCH_LENGTH * sizeof(Activity));
    if (!heap) {
        list->error = ENOMEM;
        return;
    }
    Activity *batches = (Activity *)(heap + filed + 1);
    for (size_t i = 0; i < filed; i++) {
        heap[count] =
            (Run){NULL, NULL, i * RUN_LENGTH, (i + 1) * RUN_LENGTH, batches + i * BATCH_LENGTH};
        count += refill(list, &heap[count]);
    }
    sort_latest(list);
    if (list->latest_count)
        heap[count++] = (Run){.next = list->latest, .end = list->latest + list->latest_count};
    for (size_t i = count; i-- > 0;)
        sift_down(list, heap, count, i);
    while (count) {
        visit(state, heap->next++);
        if (heap->next == heap->end && !refill(list, heap))
            *heap = heap[--count];
        sift_down(list, heap, count, 0);
    }
    free(heap);
}

void activities_free(Activities *list)
{
    free(list->latest);
    if (list->runs)
        fclose(list->runs);
    *list = (Activities){0};
}
