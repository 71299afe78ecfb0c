#include "tools/prof/trace/trace_buffer_read.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tools/prof/model/trace_buffer.h"

enum { LARGEST_SOURCE = 2 << 20 };

typedef VEC(RangeRecord) RangeStack;

typedef struct Reader {
    Profile *profile;
    Map lines;
    Map stacks; /* of pushed ranges, by thread and domain */
    VEC(RangeStack *) all_stacks;
    RangeStack started; /* those with ids, in the order of their beginning */
    uint64_t latest_time;
} Reader;

static void close_range(Reader *r, const RangeRecord *range, uint64_t end, bool is_paused)
{
    if (range->is_paused && is_paused && r->profile->last_end <= range->time)
        return;
    profile_add(r->profile, &(Activity){.kind = ACTIVITY_RANGE,
                                        .start = range->time,
                                        .issued = range->time,
                                        .duration = end - min_u64(end, range->time),
                                        .thread = range->thread,
                                        .correlation = (uint32_t)range->id,
                                        .name = range->name,
                                        .detail = range->domain,
                                        .colour = range->colour});
}

static RangeStack *stack_of(Reader *r, const RangeRecord *range)
{
    uint32_t key[] = {range->thread, range->domain};
    RangeStack *stack = range->id ? &r->started : map_get(&r->stacks, key, sizeof key);
    if (!stack) {
        stack = ARENA_NEW(r->profile->arena, RangeStack);
        map_put(&r->stacks, key, sizeof key, stack);
        VEC_PUSH(r->profile->arena, &r->all_stacks, stack);
    }
    return stack;
}

static void take_range(Reader *r, const RangeRecord *range)
{
    RangeStack *stack = stack_of(r, range);
    r->latest_time = max_u64(r->latest_time, range->time);
    if (!range->ends) {
        VEC_PUSH(r->profile->arena, stack, *range);
        return;
    }
    for (uint32_t i = stack->count; i-- > 0;) {
        if (stack->items[i].id == range->id) {
            close_range(r, &stack->items[i], range->time, range->is_paused);
            stack->items[i] = stack->items[--stack->count];
            return;
        }
    }
}

static void close_open_ranges(Reader *r)
{
    uint64_t end = max_u64(r->latest_time, r->profile->last_end);
    VEC_PUSH(r->profile->arena, &r->all_stacks, &r->started);
    VEC_FOR_EACH (stack, &r->all_stacks)
        VEC_FOR_EACH (range, *stack)
            close_range(r, range, end, true);
}

static Line *line_at(Reader *r, LinePlace place)
{
    Profile *profile = r->profile;
    Line *line = map_get(&r->lines, &place, sizeof place);
    if (line)
        return line;
    line = ARENA_NEW(profile->arena, Line);
    *line = (Line){.file = place.file, .number = place.line};
    map_put(&r->lines, &place, sizeof place, line);
    if (place.kernel < profile->kernels.count)
        VEC_PUSH(profile->arena, &profile->kernels.items[place.kernel]->lines, line);
    return line;
}

static void take_kernel(Profile *profile, const KernelRecord *record)
{
    Kernel *kernel = ARENA_NEW(profile->arena, Kernel);
    *kernel =
        (Kernel){.name = record->name, .device = record->device, .launches = record->launches};
    memcpy(kernel->spreads, record->spreads, sizeof kernel->spreads);
    kernel->longest = record->longest;
    VEC_PUSH(profile->arena, &profile->kernels, kernel);
}

/* The program could have written over its trace buffer, so nothing is taken on trust. */
static bool take_record(Reader *r, RecordKind kind, const char *bytes, size_t size)
{
    union {
        ProcessRecord process;
        StateRecord state;
        LabelRecord label;
        Activity activity;
        RangeRecord range;
        KernelRecord kernel;
        LineRecord line;
        SampleRecord sample;
    } as;
    memset(&as, 0, kind == RECORD_ACTIVITY ? sizeof as.activity : sizeof as);
    memcpy(&as, bytes, min_u64(size, sizeof as));
    Profile *profile = r->profile;
    Arena *arena = profile->arena;
    switch (kind) {
    case RECORD_PROCESS: return as.process.version == TRACE_VERSION;
    case RECORD_NAME: VEC_PUSH(arena, &profile->names, arena_strndup(arena, bytes, size)); break;
    case RECORD_COMMAND: profile->command = arena_strndup(arena, bytes, size); break;
    case RECORD_VARIABLE:
        VEC_PUSH(arena, &profile->variables, arena_strndup(arena, bytes, size));
        break;
    case RECORD_LABEL:
        profile_add_label(profile,
                          (Label){as.label.kind % LABEL_KIND_COUNT, as.label.id, as.label.name});
        break;
    case RECORD_ACTIVITY:
        if (as.activity.kind >= ACTIVITY_KIND_COUNT || as.activity.source >= STORAGE_KIND_COUNT ||
            as.activity.destination >= STORAGE_KIND_COUNT)
            return false;
        profile_add(profile, &as.activity);
        break;
    case RECORD_RANGE: take_range(r, &as.range); break;
    case RECORD_STATE:
        profile->lost = as.state.lost;
        profile->is_on_cpu = as.state.is_on_cpu;
        profile->is_counted = as.state.is_counted;
        profile->card = gpu_find_card(arena_strndup(arena, as.state.card, sizeof as.state.card));
        break;
    case RECORD_KERNEL: take_kernel(profile, &as.kernel); break;
    case RECORD_LINE: line_at(r, as.line.place)->counts = as.line.counts; break;
    case RECORD_SAMPLE:
        if (!sample_is_sound(&as.sample.sample))
            return false;
        line_at(r, as.sample.place)->samples[as.sample.sample.event] =
            arena_copy(arena, &as.sample.sample, sizeof(Sample));
        break;
    default: return false;
    }
    return true;
}

static bool take_window(Reader *r, const char *window)
{
    for (size_t at = 0; at + sizeof(RecordHeader) <= TRACE_WINDOW_BYTES;) {
        const RecordHeader *header = (const RecordHeader *)(window + at);
        at += sizeof *header;
        if (header->kind == RECORD_END)
            break;
        if (header->size % sizeof(uint64_t) || header->size > TRACE_WINDOW_BYTES - at ||
            !take_record(r, (RecordKind)header->kind, window + at, header->size))
            return false;
        at += header->size;
    }
    return true;
}

static void read_source(Profile *profile, Name file)
{
    const char *path = profile_name(profile, file);
    Text text = {.arena = profile->arena};
    struct stat status;
    if (!profile_source(profile, file) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= LARGEST_SOURCE && file_read(path, &text))
        VEC_PUSH(profile->arena, &profile->sources, (Source){file, text_string(&text)});
}

const char *trace_buffer_read(Profile *profile, const char *path)
{
    Arena *arena = profile->arena;
    Reader r = {profile, .lines.arena = arena, .stacks.arena = arena};
    FILE *file = fopen(path, "re");
    if (!file)
        return strerror(errno);
    char *window = arena_alloc(arena, 1, TRACE_WINDOW_BYTES);
    bool is_sound = true;
    while (is_sound && fread(window, TRACE_WINDOW_BYTES, 1, file) == 1)
        is_sound = take_window(&r, window);
    fclose(file);
    close_open_ranges(&r);
    VEC_FOR_EACH (kernel, &profile->kernels)
        VEC_FOR_EACH (line, &(*kernel)->lines)
            read_source(profile, (*line)->file);
    profile_finish(profile);
    return is_sound ? NULL : "the program wrote over them, or uses another version of Heddle";
}

bool trace_buffer_identify(Profile *profile, const char *path)
{
    struct {
        RecordHeader header;
        ProcessRecord process;
    } first;
    FILE *file = fopen(path, "re");
    bool is_there =
        file && fread(&first, sizeof first, 1, file) == 1 && first.header.kind == RECORD_PROCESS;
    if (is_there) {
        profile->pid = first.process.pid;
        profile->rank = first.process.rank;
    }
    if (file)
        fclose(file);
    return is_there;
}
