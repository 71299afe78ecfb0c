/* The step that reads a source: heddle-front, or the host's compiler for plain C and C++. */
#include <string.h>

#include "base/file.h"
#include "compiler/driver/stages.h"

typedef struct {
    const Input *input;
    const char *overlay, *rule; /* no overlay for the host's compiler */
    Words read;
} FrontEnd;

/* Describes to Clang the headers that the disk does not hold, and hides those of NVIDIA's SDK. */
static bool write_overlay(Build *build, Step *step)
{
    const FrontEnd *front = step->context;
    Arena *arena = build->arena;
    Text overlay = {.arena = arena};
    text_printf(&overlay, "{\"version\": 0, \"use-external-names\": false, \"roots\": [\n%s",
                sdk_overlay_entries(arena));
    VEC_FOR_EACH (file, &build->virtual_files) {
        const char *copy = build_scratch(build, ".source");
        if (!build_write(build, copy, file->text, strlen(file->text)))
            return false;
        text_printf(&overlay, "{\"name\": %s, \"type\": \"file\", \"external-contents\": %s},\n",
                    overlay_string(arena, file->path), overlay_string(arena, copy));
    }
    text_puts(&overlay, "]}\n");
    return build_write(build, front->overlay, overlay.bytes, overlay.length);
}

static void note_files_read(Build *build, Step *step)
{
    FrontEnd *front = step->context;
    if (step->state != STEP_DONE)
        return;
    Text rule = {.arena = build->arena};
    file_read(front->rule, &rule);
    Words listed = dependencies_parse(build->arena, text_string(&rule));
    /* A rule for make names the source first, where Clang's has a precompiled header's files. */
    if (!starts_with(front->input->path, "/dev/"))
        VEC_PUSH(build->arena, &front->read, front->input->path);
    words_append(build->arena, &front->read, &listed);
    words_append(build->arena, &build->files_read, &front->read);
}

void front_end_start_command(Build *build, Step *step)
{
    const Options *options = build->options;
    const struct {
        bool holds;
        const char *flag;
    } settings[] = {
        {options->relaxed_constexpr || options->is_for_nvrtc, "--relaxed-constexpr"},
        {options->extended_lambda, "--extended-lambda"},
        {words_have_prefix(&options->preprocessor, "__HEDDLE_DEFAULT_DEVICE"), "--default-device"},
        {options->hidden_device_entities == SETTING_OFF, "--export-device-entities"},
        {options->warnings_are_errors, "--warnings-are-errors"},
        {options->crossings_are_errors, "--crossings-are-errors"},
    };
    COMMAND_ADD(build, step, build->tools.front_end, "--own-headers", build->tools.include);
    for (size_t i = 0; i < ARRAY_LEN(settings); i++) {
        if (settings[i].holds)
            COMMAND_ADD(build, step, settings[i].flag);
    }
    /* Clang finds its own headers from this name. */
    COMMAND_ADD(build, step, arena_printf(build->arena, "%s/clang++", build->tools.llvm));
}

Step *front_end_add(Build *build, const Input *input)
{
    FrontEnd *front = ARENA_NEW(build->arena, FrontEnd);
    *front = (FrontEnd){.input = input, .rule = build_scratch(build, ".d")};
    Step *step = plan_add(build, NULL);
    step->context = front;
    step->review = note_files_read;
    if (input->kind == INPUT_CUDA || !build->host_compiler) {
        front->overlay = build_scratch(build, ".yaml");
        step->prepare = write_overlay;
        front_end_start_command(build, step);
        COMMAND_ADD(build, step, "-ivfsoverlay", front->overlay, "-ferror-limit=500");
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
