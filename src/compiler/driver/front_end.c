/* Clang reads each source as nvcc would, through a virtual file system that lays rewritten copies
 * over the originals, so that names, lines and relative includes are unchanged.
 *
 * Only Clang knows which headers a source includes and which declarations are of one function. So
 * it runs first; if a file that it read needs a rewrite, it runs again. Most sources take one run.
 */
#include "compiler/driver/front_end.h"

#include <string.h>

#include "base/file.h"
#include "compiler/fixups/characters.h"
#include "compiler/fixups/rewrite.h"

/* Clang stops at each header in UTF-16, so each of those takes a run. */
enum { MOST_RUNS = 256 };

static bool is_system_file(const Build *build, const char *path)
{
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") ||
           strstr(path, "/lib/clang/") || strstr(path, "/include/c++/") ||
           strstr(path, "/sysroot/") || starts_with(path, build->tools.include) ||
           (build->tools.cccl && starts_with(path, build->tools.cccl));
}

static File *add_file(Build *build, FrontEnd *front, const char *path, Text text)
{
    File *file = ARENA_NEW(build->arena, File);
    *file = (File){.path = path, .needs_copy = characters_decode(&text)};
    file->source = source_read(build->arena, text_string(&text), text.length);
    rewrite_find_braced_macros(&file->source, &front->braced_macros);
    map_put_string(&front->by_path, path, file);
    VEC_PUSH(build->arena, &front->files, file);
    return file;
}

static File *open_file(Build *build, FrontEnd *front, const char *name)
{
    const char *path = path_absolute(build->arena, starts_with(name, "./") ? name + 2 : name);
    File *file = map_get_string(&front->by_path, path);
    Text text = {.arena = build->arena};
    if (file || starts_with(path, "/dev/") || !file_read(path, &text))
        return file;
    return add_file(build, front, path, text);
}

/* Makes the pending edits, and returns whether Clang would now read anything different. */
static bool save_edits(Build *build, FrontEnd *front)
{
    bool changed = false;
    VEC_FOR_EACH (entry, &front->files) {
        File *file = *entry;
        if (!file->source.edits.count && !(file->needs_copy && !file->copy))
            continue;
        Text text = source_edited(&file->source);
        file->source = source_read(build->arena, text_string(&text), text.length);
        file->copy = build_scratch(build, ".source");
        changed |= build_write(build, file->copy, text.bytes, text.length);
    }
    return changed;
}

/* The rewrites are idempotent, so the old files may be looked at again with the new macros. */
static bool rewrite_files(Build *build, FrontEnd *front)
{
    VEC_FOR_EACH (file, &front->files)
        characters_tidy(&(*file)->source);
    bool changed = save_edits(build, front);
    if (front->input->kind != INPUT_CUDA)
        return changed;
    VEC_FOR_EACH (file, &front->files) {
        rewrite_tokens(&(*file)->source, &front->braced_macros);
        rewrite_inline_ptx(&(*file)->source, front->pass == PASS_DEVICE);
    }
    return save_edits(build, front) || changed;
}

static bool write_overlay(Build *build, Step *step)
{
    FrontEnd *front = step->context;
    Arena *arena = build->arena;
    if (!front->overlay)
        return true;
    if (front->runs++ == 0) {
        open_file(build, front, front->input->path);
        VEC_FOR_EACH (file, &build->virtual_files) {
            Text text = {.arena = arena};
            text_puts(&text, file->text);
            add_file(build, front, file->path, text)->needs_copy = true;
        }
        rewrite_files(build, front);
    }
    Text overlay = {.arena = arena};
    text_printf(&overlay, "{\"version\": 0, \"use-external-names\": false, \"roots\": [\n%s",
                sdk_overlay_entries(arena));
    VEC_FOR_EACH (file, &front->files) {
        if ((*file)->copy)
            text_printf(&overlay,
                        "{\"name\": %s, \"type\": \"file\", \"external-contents\": %s},\n",
                        overlay_string(arena, (*file)->path), overlay_string(arena, (*file)->copy));
    }
    text_puts(&overlay, "]}\n");
    return build_write(build, front->overlay, overlay.bytes, overlay.length);
}

Source *front_end_source(Build *build, FrontEnd *front, const char *name)
{
    File *file = !name || is_system_file(build, name) ? NULL : open_file(build, front, name);
    return file ? &file->source : NULL;
}

/* After a fatal error Clang writes no list of the files that it read. */
static void open_undecoded_header(Build *build, FrontEnd *front, const Message *message)
{
    static const char before[] = "byte order mark detected in '";
    const char *name = strstr(message->text, before), *end = strrchr(message->text, '\'');
    if (name)
        open_file(build, front,
                  arena_strndup(build->arena, name + strlen(before), end - name - strlen(before)));
}

static void review(Build *build, Step *step)
{
    FrontEnd *front = step->context;
    Text rule = {.arena = build->arena};
    file_read(front->rule, &rule);
    Words listed = dependencies_parse(build->arena, text_string(&rule));
    /* A rule for make names the source first, and Clang's puts a precompiled header's files there.
     */
    front->read = (Words){0};
    if (!starts_with(front->input->path, "/dev/"))
        VEC_PUSH(build->arena, &front->read, front->input->path);
    words_append(build->arena, &front->read, &listed);
    if (front->overlay) {
        VEC_FOR_EACH (path, &front->read) {
            /* Packaged CUDA libraries are written for nvcc too, but are too many to read each time.
             */
            if (!is_system_file(build, *path) ||
                (step->state == STEP_FAILED && strstr(*path, "/cuda/")))
                open_file(build, front, *path);
        }
        VEC_FOR_EACH (message, &step->messages)
            open_undecoded_header(build, front, message);
        /* A rewrite moves columns and cures errors, so the messages count only if there is none. */
        bool changed = rewrite_files(build, front);
        if (!changed) {
            changed = repairs_make(build, front, step);
            changed |= save_edits(build, front);
        }
        if (changed && front->runs < MOST_RUNS)
            step->state = STEP_WAITING;
        else
            repairs_confess(build, front, step);
    }
    if (step->state == STEP_DONE)
        words_append(build->arena, &build->files_read, &front->read);
}

Step *front_end_add(Build *build, const Input *input, Pass pass)
{
    FrontEnd *front = ARENA_NEW(build->arena, FrontEnd);
    *front = (FrontEnd){
        .input = input,
        .pass = pass,
        .rule = build_scratch(build, ".d"),
        .by_path.arena = build->arena,
        .braced_macros.arena = build->arena,
    };
    Step *step = plan_add(build, NULL);
    step->context = front;
    step->prepare = write_overlay;
    step->review = review;
    if (input->kind == INPUT_CUDA || !build->host_compiler) {
        front->overlay = build_scratch(build, ".yaml");
        COMMAND_ADD(build, step, build->tools.clang, "-ivfsoverlay", front->overlay,
                    "-ferror-limit=500");
    } else {
        COMMAND_ADD(build, step, build->host_compiler);
    }
    COMMAND_ADD(build, step, build->options->user_dependencies_only ? "-MMD" : "-MD", "-MF",
                front->rule, "-MT", "rule");
    return step;
}

const Words *front_end_files(const Step *step)
{
    return &((const FrontEnd *)step->context)->read;
}
