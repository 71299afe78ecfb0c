#include "tools/check/report/source.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

/* The start of the frame's line, in the text of its file. */
static const char *find_line(Report *report, const Frame *frame, const char **text)
{
    struct stat status;
    if (!frame->file || !frame->line)
        return NULL;
    if (!(*text = map_get_string(&report->sources, frame->file))) {
        Text contents = {.arena = report->arena};
        if (stat(frame->file, &status) == 0 && S_ISREG(status.st_mode))
            file_read(frame->file, &contents);
        *text = text_string(&contents);
        map_put_string(&report->sources, frame->file, (void *)*text);
    }
    const char *at = *text;
    for (uint32_t line = 1; at && line < frame->line; line++)
        at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL;
    return at && *at ? at : NULL;
}

const char *source_line(Report *report, const Frame *frame)
{
    const char *text, *line = find_line(report, frame, &text);
    return line ? arena_strndup(report->arena, line, strcspn(line, "\r\n")) : NULL;
}

/* The end of the last token before `at`, passing over // comments and directives. */
static const char *end_of_previous(const char *text, const char *at)
{
    for (;;) {
        while (at > text && isspace((unsigned char)at[-1]))
            at--;
        const char *line = at;
        while (line > text && line[-1] != '\n')
            line--;
        const char *comment = memmem(line, (size_t)(at - line), "//", 2);
        if (line < at && line[strspn(line, " \t")] == '#')
            at = line;
        else if (comment)
            at = comment;
        else
            return at;
    }
}

static bool follows(const char *text, const char *end, const char *token)
{
    size_t length = strlen(token);
    return (size_t)(end - text) >= length && memcmp(end - length, token, length) == 0;
}

static bool begins_statement(const char *text, const char *at)
{
    const char *end = end_of_previous(text, at);
    return end > text && !follows(text, end, "(void)") &&
           (strchr(";{})", end[-1]) || follows(text, end, "else") || follows(text, end, "*/"));
}

static bool call_ends_statement(const char *at)
{
    at += strcspn(at, "(");
    for (unsigned depth = 0; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth)
            return at[1 + strspn(at + 1, " \t\r\n")] == ';';
    }
    return false;
}

bool source_discards_result(Report *report, const Frame *frame, const char *function)
{
    const char *text, *line = find_line(report, frame, &text);
    const char *call = line ? memmem(line, strcspn(line, "\n"), function, strlen(function)) : NULL;
    return call && begins_statement(text, call) && call_ends_statement(call);
}
