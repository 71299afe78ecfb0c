#include "tools/check/report/frames.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/process.h"

enum { MOST_FRAMES = 6 };

typedef VEC(Note *) Notes;

typedef struct Resolver {
    Arena *arena;
    const FrameTools *tools;
    const char *real_headers, *here;
    Notes notes;
    Map objects; /* to a Map from offsets to Frames */
} Resolver;

/* What the program prints, given `input`; NULL if it cannot be run. */
static char *output_of(Arena *arena, char *const *words, const Text *input)
{
    ProcessSpec spec = {.path = words[0], .words = (const char *const *)words};
    ProcessResult run = process_run(&spec, input->bytes, input->length);
    char *output = run.error ? NULL : arena_strdup(arena, run.output);
    process_result_free(&run);
    return output;
}

/* Each address is followed by a function and a FILE:LINE for each level of inlining. */
static void parse_lines(Arena *arena, char *text, const char *object, Map *by_offset)
{
    Frames *frames = NULL;
    uint64_t offset = 0;
    for (char *line; (line = strsep(&text, "\n")) && text;) {
        if (starts_with(line, "0x")) {
            offset = strtoull(line, NULL, 16);
            frames = ARENA_NEW(arena, Frames);
            map_put(by_offset, &offset, sizeof offset, frames);
        } else if (frames) {
            char *file = strsep(&text, "\n"), *colon = strrchr(file, ':');
            uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
            if (colon)
                *colon = '\0';
            VEC_PUSH(arena, frames,
                     (Frame){number ? file : NULL, number, 0, *line == '?' ? NULL : line, object,
                             offset});
        }
    }
}

static const Map *lines_of(Resolver *resolver, const char *object)
{
    Arena *arena = resolver->arena;
    Map *by_offset = map_get_string(&resolver->objects, object);
    if (by_offset)
        return by_offset;
    by_offset = ARENA_NEW(arena, Map);
    by_offset->arena = arena;
    map_put_string(&resolver->objects, object, by_offset);
    if (!resolver->tools->addr2line || starts_with(path_name(object), "libc.so"))
        return by_offset;
    Text addresses = {.arena = arena};
    VEC_FOR_EACH (note, &resolver->notes)
        VEC_FOR_EACH (frame, &(*note)->frames)
            if (frame->object && strcmp(frame->object, object) == 0)
                text_printf(&addresses, "0x%" PRIx64 "\n", frame->offset);
    const char *words[] = {resolver->tools->addr2line, "-a", "-f", "-i", "-C", "-e", object, NULL};
    parse_lines(arena, output_of(arena, (char *const *)words, &addresses), object, by_offset);
    return by_offset;
}

/* Our adapter, which gives PyTorch its tensors' memory. */
static bool is_in_adapter(const Frame *frame)
{
    return frame->file && strstr(frame->file, "/heddle/_clients/");
}

/* What stands between a line of Python and the user's C++, or a CUDA call. */
static bool is_python_glue(const Frame *frame)
{
    static const char *const parts[] = {CHECK_PYTHON_FRAME, "/include/ATen/", "/include/c10/",
                                        "/include/torch/", "/include/pybind11/"};
    bool is_glue = is_in_adapter(frame);
    for (size_t i = 0; i < ARRAY_LEN(parts); i++)
        is_glue |= strstr(frame->file, parts[i]) != NULL;
    return is_glue;
}

static bool is_users(const Resolver *resolver, const Frame *frame)
{
    return frame->file && !is_python_glue(frame) && !path_is_system_header(frame->file) &&
           !starts_with(frame->file, resolver->real_headers) &&
           !(frame->function && strstr(frame->function, "__device_stub__"));
}

static Frames expand(Resolver *resolver, const Frames *frames)
{
    Frames all = {0};
    VEC_FOR_EACH (frame, frames) {
        const Frames *inlined = frame->object ? map_get(lines_of(resolver, frame->object),
                                                        &frame->offset, sizeof frame->offset)
                                              : NULL;
        for (uint32_t i = 0; i < (inlined ? inlined->count : 1); i++)
            VEC_PUSH(resolver->arena, &all, inlined ? inlined->items[i] : *frame);
    }
    return all;
}

static const char *shorten(const Resolver *resolver, const char *path)
{
    if (starts_with(path, resolver->here))
        path += strlen(resolver->here);
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

static void resolve(Resolver *resolver, Note *note)
{
    Frames all = expand(resolver, &note->frames), kept = {0};
    VEC_FOR_EACH (frame, &all) {
        if (!is_users(resolver, frame) || kept.count == MOST_FRAMES)
            continue;
        frame->file = shorten(resolver, frame->file);
        if (!kept.count || VEC_LAST(&kept).line != frame->line ||
            strcmp(VEC_LAST(&kept).file, frame->file) != 0)
            VEC_PUSH(resolver->arena, &kept, *frame);
    }
    bool is_in_python =
        all.count && VEC_LAST(&all).file && strcmp(VEC_LAST(&all).file, CHECK_PYTHON_FRAME) == 0;
    bool is_tensor = all.count && is_in_adapter(all.items);
    note->is_from_python = is_tensor || (is_in_python && (!kept.count || !kept.items[0].object));
    note->is_in_library = !kept.count;
    if (!kept.count && all.count)
        VEC_PUSH(resolver->arena, &kept, all.items[0]);
    note->frames = kept;
}

void frames_resolve(Report *report, const FrameTools *tools, Diag *diag)
{
    Arena *arena = report->arena;
    char headers[PATH_MAX], here[PATH_MAX];
    Resolver resolver = {
        arena, tools,
        arena_printf(arena, "%s/", realpath(tools->headers, headers) ? headers : tools->headers),
        arena_printf(arena, "%s/", getcwd(here, sizeof here) ? here : "."), .objects.arena = arena};
    VEC_FOR_EACH (entry, &report->entries) {
        if (!(*entry)->count)
            continue;
        VEC_PUSH(arena, &resolver.notes, &(*entry)->head);
        VEC_FOR_EACH (note, &(*entry)->notes)
            VEC_PUSH(arena, &resolver.notes, note);
    }
    /* Every offset must be there to ask about before any note changes. */
    VEC_FOR_EACH (note, &resolver.notes)
        VEC_FOR_EACH (frame, &(*note)->frames)
            if (frame->object)
                lines_of(&resolver, frame->object);
    VEC_FOR_EACH (note, &resolver.notes)
        resolve(&resolver, *note);
    if (resolver.objects.count && !tools->addr2line)
        diag_note(diag, NOWHERE, "install binutils, for addr2line, to see the lines of host code");
}
