#include "tools/check/report/suppress.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "base/file.h"

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

bool suppressions_read(Suppressions *suppressions, const char *path, Diag *diag)
{
    Arena *arena = diag->text.arena;
    Text text = {.arena = arena};
    if (!file_read(path, &text))
        return diag_error(diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
    char *rest = text.bytes;
    for (SrcLoc at = {path, 1, 0}; rest; at.line++) {
        char *line = strsep(&rest, "\n"), *pattern = trimmed(strsep(&line, "#"));
        if (!*pattern)
            continue;
        const char *name = trimmed(strsep(&pattern, ":"));
        CheckKind kind = 0;
        bool is_any = strcmp(name, "*") == 0;
        if (!pattern || !*trimmed(pattern) || (!is_any && !check_kind_parse(name, &kind))) {
            diag_error(diag, at, "expected a kind of finding or '*', a colon and a pattern");
            diag_help(diag, at, "for example 'race:my_kernel' or 'leak:setup.cu:42'");
            return false;
        }
        VEC_PUSH(arena, &suppressions->rules,
                 (Suppression){is_any ? ALL_CHECKS : CHECK_BIT(kind), trimmed(pattern)});
    }
    return true;
}

/* As it stands, or without its result type, template arguments and parameters. */
static bool matches_function(Arena *arena, const char *pattern, const char *function)
{
    if (!function)
        return false;
    const char *bare = function + (starts_with(function, "void ") ? strlen("void ") : 0);
    return fnmatch(pattern, function, 0) == 0 ||
           fnmatch(pattern, arena_strndup(arena, bare, strcspn(bare, "<(")), 0) == 0;
}

static bool matches_frame(Arena *arena, const char *pattern, const Frame *frame)
{
    for (const char *file = frame->file; file;
         file = strchr(file, '/') ? strchr(file, '/') + 1 : NULL)
        if (fnmatch(pattern, file, 0) == 0 ||
            fnmatch(pattern, arena_printf(arena, "%s:%u", file, frame->line), 0) == 0)
            return true;
    return matches_function(arena, pattern, frame->function);
}

static bool matches_note(Arena *arena, const char *pattern, const Note *note)
{
    VEC_FOR_EACH (frame, &note->frames)
        if (matches_frame(arena, pattern, frame))
            return true;
    return false;
}

static bool matches(Arena *arena, const char *pattern, const Entry *entry)
{
    VEC_FOR_EACH (note, &entry->notes)
        if (note->is_rival && matches_note(arena, pattern, note))
            return true;
    return matches_function(arena, pattern, entry->kernel) ||
           matches_note(arena, pattern, &entry->head);
}

static bool is_suppressed(const Suppressions *suppressions, Arena *arena, const Entry *entry)
{
    VEC_FOR_EACH (rule, &suppressions->rules)
        if ((rule->kinds & CHECK_BIT(entry->kind)) && matches(arena, rule->pattern, entry))
            return true;
    VEC_FOR_EACH (pattern, &suppressions->kernels)
        if (matches_function(arena, *pattern, entry->kernel))
            return false;
    return entry->kernel && suppressions->kernels.count;
}

void suppressions_apply(const Suppressions *suppressions, Report *report)
{
    uint32_t kept = 0;
    VEC_FOR_EACH (entry, &report->entries)
        if (!is_suppressed(suppressions, report->arena, *entry))
            report->entries.items[kept++] = *entry;
    report->suppressed = report->entries.count - kept;
    report->entries.count = kept;
}
