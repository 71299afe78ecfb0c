/* The assembler speaks of lines of PTX that the user never saw; these notes lead back to source. */
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/stages.h"

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *after_directive(const char *line, const char *directive)
{
    line += strspn(line, " \t");
    return starts_with(line, directive) ? line + strlen(directive) : NULL;
}

static const char *file_numbered(Arena *arena, const char *ptx, unsigned long number)
{
    for (const char *line = ptx; *line; line = next_line(line)) {
        const char *operands = after_directive(line, ".file\t");
        char *rest;
        if (operands && strtoul(operands, &rest, 10) == number && starts_with(rest, " \""))
            return arena_strndup(arena, rest + 2, strcspn(rest + 2, "\"\n"));
    }
    return NULL;
}

static SrcLoc origin_of(Arena *arena, const char *ptx, uint32_t ptx_line)
{
    char *last = NULL;
    for (const char *line = ptx; *line && ptx_line--; line = next_line(line)) {
        const char *operands = after_directive(line, ".loc\t");
        last = operands ? (char *)operands : *line == '}' ? NULL : last;
    }
    if (!last)
        return NOWHERE;
    const char *file = file_numbered(arena, ptx, strtoul(last, &last, 10));
    return (SrcLoc){file, strtoul(last, NULL, 10), 0};
}

void ptx_origin_note(Build *build, Messages *messages, const char *ptx)
{
    VEC_FOR_EACH (message, messages) {
        if (message->severity != MESSAGE_ERROR || !message->at.file ||
            !ends_with(message->at.file, ".ptx"))
            continue;
        SrcLoc at = origin_of(build->arena, ptx, message->at.line);
        Diag note = {.text.arena = build->arena};
        if (at.file && at.line)
            diag_note(&note, at, "that PTX comes from this line");
        message->printed =
            arena_printf(build->arena, "%s%s", message->printed, text_string(&note.text));
    }
}
