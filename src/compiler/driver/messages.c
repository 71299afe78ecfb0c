#include "compiler/driver/messages.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/driver/advice.h"

enum { MOST_ERRORS_SHOWN = 20 };

static const struct {
    const char *label, *colour;
    Severity severity;
} labels[] = {
    {": error: ", "31", MESSAGE_ERROR},     {": fatal error: ", "31", MESSAGE_ERROR},
    {": warning: ", "35", MESSAGE_WARNING}, {": note: ", "36", MESSAGE_NOTE},
    {": help: ", "32", MESSAGE_NOTE},
};

/* In "   12 | code" and "      | ^~~", what follows the bar. */
static const char *quoted_text(const char *line)
{
    const char *bar = line + strspn(line, " 0123456789");
    return bar > line && bar[-1] == ' ' && *bar == '|' ? bar + 1 : NULL;
}

static const char *find_label(const char *line, size_t *index)
{
    const char *first = NULL;
    for (size_t i = 0; !quoted_text(line) && i < ARRAY_LEN(labels); i++) {
        const char *found = strstr(line, labels[i].label);
        if (found && (!first || found < first)) {
            first = found;
            *index = i;
        }
    }
    return first;
}

static bool take_number(char *place, uint32_t *number)
{
    char *colon = strrchr(place, ':');
    if (!colon || !isdigit((unsigned char)colon[1]) || colon[1 + strspn(colon + 1, "0123456789")])
        return false;
    *number = strtoul(colon + 1, NULL, 10);
    *colon = '\0';
    return true;
}

static Message parse_heading(Arena *arena, const char *line)
{
    Message message = {.text = line};
    size_t index = 0;
    const char *label = find_label(line, &index);
    if (!label)
        return message;
    message.severity = labels[index].severity;
    message.text = label + strlen(labels[index].label);
    char *place = arena_strndup(arena, line, label - line);
    if (take_number(place, &message.at.line)) {
        uint32_t last = message.at.line;
        message.at.column = take_number(place, &message.at.line) ? last : 0;
        message.at.file = place;
    }
    return message;
}

/* Clang's word that its linker failed, which has said why. CMake needs the link to be clang++'s own
 * command, so this one message is known only by its text. */
static bool is_summary(const char *line)
{
    return strstr(line, "linker command failed with exit code");
}

Messages messages_parse(Arena *arena, const char *log)
{
    Messages messages = {0};
    Message *current = NULL;
    const char *include_stack = "";
    for (const char *at = log; *at; at += *at == '\n') {
        const char *line = arena_strndup(arena, at, strcspn(at, "\n"));
        at += strlen(line);
        if (is_summary(line))
            continue;
        if (starts_with(line, "In file included from ")) {
            include_stack = arena_printf(arena, "%s%s\n", include_stack, line);
        } else if (current && (quoted_text(line) || starts_with(line, ">>> "))) {
            current->printed = arena_printf(arena, "%s%s\n", current->printed, line);
        } else {
            Message message = parse_heading(arena, line);
            message.printed = arena_printf(arena, "%s%s\n", include_stack, line);
            include_stack = "";
            if (message.severity == MESSAGE_NOTE && messages.count) {
                VEC_PUSH(arena, &VEC_LAST(&messages).notes, message);
                current = &VEC_LAST(&VEC_LAST(&messages).notes);
            } else {
                VEC_PUSH(arena, &messages, message);
                current = &VEC_LAST(&messages);
            }
        }
    }
    return messages;
}

static bool wants_colour(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 &&
           !getenv("NO_COLOR");
}

static void print_lines(Arena *arena, const char *lines)
{
    if (!wants_colour()) {
        fputs(lines, stderr);
        return;
    }
    for (const char *at = lines; *at; at += *at == '\n') {
        const char *line = arena_strndup(arena, at, strcspn(at, "\n"));
        at += strlen(line);
        size_t i = 0;
        const char *label = find_label(line, &i);
        if (label)
            fprintf(stderr, "\033[1m%.*s:\033[%sm%s\033[0m%s\n", (int)(label - line), line,
                    labels[i].colour, labels[i].label + 1, label + strlen(labels[i].label));
        else
            fprintf(stderr, "%s\n", line);
    }
}

/* The passes word one fault differently, so a place that one has spoken of is closed to others. */
static bool is_repeat(MessagePrinter *printer, const Message *message, const Messages *speaker)
{
    const SrcLoc *at = &message->at;
    const char *key = at->column ? arena_printf(printer->arena, "%d %s:%u:%u", message->severity,
                                                at->file, at->line, at->column)
                                 : message->printed;
    const Messages *first = map_get_string(&printer->shown, key);
    if (!first)
        map_put_string(&printer->shown, key, (void *)speaker);
    return first && first != speaker;
}

static void print_advice(MessagePrinter *printer, const Message *message)
{
    const char *advice = advice_for_linker(printer->arena, message->text);
    if (!advice)
        return;
    const char *key = arena_printf(printer->arena, "%u %s", message->at.line, advice);
    if (map_get_string(&printer->shown, key))
        return;
    map_put_string(&printer->shown, key, printer);
    Diag help = {.text.arena = printer->arena};
    diag_help(&help, message->at, "%s", advice);
    print_lines(printer->arena, text_string(&help.text));
}

void messages_print(MessagePrinter *printer, const Messages *messages)
{
    VEC_FOR_EACH (message, messages) {
        if ((message->severity == MESSAGE_WARNING && printer->hide_warnings) ||
            (message->severity != MESSAGE_OTHER && is_repeat(printer, message, messages)))
            continue;
        printer->errors += message->severity == MESSAGE_ERROR;
        if (printer->errors > MOST_ERRORS_SHOWN) {
            if (printer->errors == MOST_ERRORS_SHOWN + 1 && message->severity == MESSAGE_ERROR)
                fputs("heddle: note: there are more errors; mend these first\n", stderr);
            continue;
        }
        print_lines(printer->arena, message->printed);
        VEC_FOR_EACH (note, &message->notes)
            print_lines(printer->arena, note->printed);
        if (message->severity != MESSAGE_WARNING)
            print_advice(printer, message);
    }
}
