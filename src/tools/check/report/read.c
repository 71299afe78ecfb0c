#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tools/check/report/report.h"

typedef struct Reader {
    Report *report;
    char *rest;  /* of the line */
    Entries own; /* this log's, by number */
    Entry *entry;
    Note *note; /* that frames belong to */
} Reader;

static const char *field(Reader *reader)
{
    return reader->rest ? strsep(&reader->rest, "\t") : "";
}

static int64_t number(Reader *reader)
{
    return strtoll(field(reader), NULL, 10);
}

static const char *remainder_of(const Reader *reader)
{
    return reader->rest ? reader->rest : "";
}

static bool read_process(Reader *reader)
{
    if (number(reader) != CHECK_LOG_VERSION)
        return false;
    Process process = {.pid = (uint32_t)number(reader)};
    process.rank = (int32_t)number(reader);
    process.program = remainder_of(reader);
    VEC_PUSH(reader->report->arena, &reader->report->processes, process);
    return true;
}

static bool read_finding(Reader *reader)
{
    Report *report = reader->report;
    Entry *entry = reader->entry = ARENA_NEW(report->arena, Entry);
    if (!report->processes.count || !check_kind_parse(field(reader), &entry->kind))
        return false;
    entry->certainty = (Certainty)number(reader);
    entry->order = (uint64_t)number(reader);
    entry->rank = (uint32_t)number(reader);
    entry->head.message = remainder_of(reader);
    entry->help = "";
    entry->count = entry->process_count = 1;
    entry->process = report->processes.count - 1;
    entry->number = reader->own.count;
    reader->note = &entry->head;
    VEC_PUSH(report->arena, &reader->own, entry);
    VEC_PUSH(report->arena, &report->entries, entry);
    return true;
}

static bool read_count(Reader *reader)
{
    uint64_t which = (uint64_t)number(reader);
    if (which < reader->own.count)
        reader->own.items[which]->count = (uint64_t)number(reader);
    return which < reader->own.count;
}

static bool read_detail(Reader *reader, const char *tag)
{
    Arena *arena = reader->report->arena;
    Entry *entry = reader->entry;
    Frame frame = {0};
    if (strcmp(tag, "site") == 0) {
        frame.line = (uint32_t)number(reader);
        frame.column = (uint32_t)number(reader);
        frame.file = remainder_of(reader);
        VEC_PUSH(arena, &reader->note->frames, frame);
    } else if (strcmp(tag, "frame") == 0) {
        frame.offset = (uint64_t)number(reader);
        frame.object = remainder_of(reader);
        VEC_PUSH(arena, &reader->note->frames, frame);
    } else if (strcmp(tag, "note") == 0) {
        bool is_rival = number(reader);
        VEC_PUSH(arena, &entry->notes, (Note){remainder_of(reader), .is_rival = is_rival});
        reader->note = &VEC_LAST(&entry->notes);
    } else if (strcmp(tag, "thread") == 0) {
        for (size_t i = 0; i < 6; i++)
            (i < 3 ? entry->block : entry->thread)[i % 3] = (uint32_t)number(reader);
        entry->kernel = remainder_of(reader);
    } else {
        entry->help = remainder_of(reader);
        return strcmp(tag, "help") == 0;
    }
    return true;
}

static bool read_line(Reader *reader)
{
    const char *tag = field(reader);
    if (strcmp(tag, "process") == 0)
        return read_process(reader);
    if (strcmp(tag, "finding") == 0)
        return read_finding(reader);
    return strcmp(tag, "count") == 0 ? read_count(reader)
                                     : reader->entry && read_detail(reader, tag);
}

static void read_log(Report *report, const char *path, Diag *diag)
{
    Text text = {.arena = report->arena};
    Reader reader = {.report = report};
    if (!file_read(path, &text)) {
        diag_error(diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
        return;
    }
    /* A process that was killed may have left half a line. */
    for (char *line = text.bytes, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        reader.rest = line;
        if (!read_line(&reader)) {
            diag_error(diag, NOWHERE, "a process's findings cannot be read");
            diag_help(diag, NOWHERE, "it may be using the library of another version of Heddle");
            return;
        }
    }
}

void report_read(Report *report, const char *folder, Diag *diag)
{
    /* Their names begin with the time. */
    struct dirent **names = NULL;
    for (int i = 0, count = scandir(folder, &names, NULL, alphasort); i < count; i++) {
        if (names[i]->d_name[0] != '.')
            read_log(report, arena_printf(report->arena, "%s/%s", folder, names[i]->d_name), diag);
        free(names[i]);
    }
    free((void *)names);
}
