/* Rules for make, read from the compilers and written for the user. */
#include <string.h>

#include "compiler/driver/stages.h"

typedef struct {
    Steps front_ends;
    const char *target, *path;
} Rule;

Words dependencies_parse(Arena *arena, const char *rule)
{
    Words files = {0};
    Text name = {.arena = arena};
    const char *colon = strchr(rule, ':');
    for (const char *at = colon ? colon + 1 : "";; at++) {
        at += at[0] == '\\' && at[1] == '\n';
        if (*at && *at != ' ' && *at != '\n') {
            at +=
                (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
            text_append(&name, at, 1);
            continue;
        }
        if (name.length && strcmp(name.bytes, "/dev/null") != 0)
            VEC_PUSH(arena, &files, name.bytes);
        if (!*at)
            return files;
        name = (Text){.arena = arena};
    }
}

static const char *escaped(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    for (; *path; path++)
        text_printf(&text,
                    *path == '$'                   ? "$%c"
                    : *path == ' ' || *path == '#' ? "\\%c"
                                                   : "%c",
                    *path);
    return text_string(&text);
}

static bool write_rule(Build *build, Step *step)
{
    const Rule *rule = step->context;
    Arena *arena = build->arena;
    Text text = {.arena = arena}, phony = {.arena = arena};
    Map seen = {.arena = arena};
    text_printf(&text, "%s :", rule->target);
    VEC_FOR_EACH (front_end, &rule->front_ends) {
        VEC_FOR_EACH (path, front_end_files(*front_end)) {
            if (map_get_string(&seen, *path) || ends_with(*path, ".pch"))
                continue;
            text_printf(&text, "%s %s", seen.count ? " \\\n   " : "", escaped(arena, *path));
            if (seen.count && build->options->phony_dependencies)
                text_printf(&phony, "\n%s:\n", escaped(arena, *path));
            map_put_string(&seen, *path, step);
        }
    }
    text_printf(&text, "\n%s", text_string(&phony));
    return build_write(build, rule->path, text.bytes, text.length);
}

Product dependencies_plan(Build *build, const Steps *front_ends, const char *target)
{
    const char *named = build->options->dependency_target;
    Rule *rule = ARENA_NEW(build->arena, Rule);
    *rule = (Rule){*front_ends, named ? named : escaped(build->arena, target),
                   build_scratch(build, ".d")};
    Step *step = plan_add(build, NULL);
    step->summary = "merge the dependencies";
    step->prepare = write_rule;
    step->context = rule;
    VEC_FOR_EACH (front_end, front_ends)
        plan_need(build, step, *front_end);
    return (Product){rule->path, step};
}
