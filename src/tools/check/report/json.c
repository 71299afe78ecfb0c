/* The report for programs: our own JSON, and SARIF 2.1.0. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/utf8.h"
#include "tools/check/report/report.h"

enum { JSON_VERSION = 1 };

/* Writes `before`, which is JSON already, and then a string. */
static void put(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    json_write_string(out, text);
}

static const char *comma(uint32_t index)
{
    return index ? "," : "";
}

static void write_frame(const Frame *frame, FILE *out)
{
    if (frame->file) {
        put(out, "\"file\":", frame->file);
        fprintf(out, ",\"line\":%u", frame->line);
    } else {
        put(out, "\"object\":", frame->object);
        fprintf(out, ",\"offset\":%" PRIu64, frame->offset);
    }
}

static void write_note(const Note *note, FILE *out)
{
    put(out, "\"message\":", note->message);
    if (note->frames.count) {
        fputc(',', out);
        write_frame(note->frames.items, out);
    }
    fputs(",\"callers\":[", out);
    for (uint32_t i = 1; i < note->frames.count; i++) {
        fprintf(out, "%s{", comma(i - 1));
        write_frame(&note->frames.items[i], out);
        fputc('}', out);
    }
    fputc(']', out);
}

/* What SARIF has no place for. */
static void write_properties(const Report *report, const Entry *entry, FILE *out)
{
    const Process *process = &report->processes.items[entry->process];
    put(out, "\"help\":", entry->help);
    put(out, ",\"program\":", process->program);
    if (process->rank >= 0)
        fprintf(out, ",\"rank\":%d", process->rank);
    if (!entry->kernel)
        return;
    put(out, ",\"kernel\":", entry->kernel);
    fprintf(out, ",\"block\":[%u,%u,%u],\"thread\":[%u,%u,%u]", entry->block[0], entry->block[1],
            entry->block[2], entry->thread[0], entry->thread[1], entry->thread[2]);
}

/* Why the findings may not be all that there are; NULL if the program ran to a good end. */
static const char *describe_failure(const Report *report)
{
    Ending ending = report->ending;
    if (ending.has_timed_out)
        return "time ran out before the program ended";
    if (ending.signal)
        return arena_printf(report->arena, "the program was ended by signal %d (%s)", ending.signal,
                            strsignal(ending.signal));
    if (ending.status)
        return arena_printf(report->arena, "the program failed with status %d", ending.status);
    return report->processes.count ? NULL : "no process made a CUDA call through Heddle";
}

static void write_ending(const Report *report, FILE *out)
{
    const char *failure = describe_failure(report);
    fprintf(out, ",\"completed\":%s,\"status\":%d", failure ? "false" : "true",
            report->ending.status);
    if (failure)
        put(out, ",\"failure\":", failure);
}

void report_write_json(const Report *report, FILE *out)
{
    uint32_t errors = report_count_errors(report);
    fprintf(out,
            "{\"version\":%d,\"processes\":%u,\"errors\":%u,\"warnings\":%u,\"suppressed\":%u,"
            "\"findings\":[",
            JSON_VERSION, report->processes.count, errors, report->entries.count - errors,
            report->suppressed);
    for (uint32_t i = 0; i < report->entries.count; i++) {
        const Entry *entry = report->entries.items[i];
        fprintf(out, "%s\n{\"kind\":\"%s\",\"severity\":\"%s\",\"count\":%" PRIu64 ",", comma(i),
                check_kind_info[entry->kind].name, entry_severity(entry), entry->count);
        write_note(&entry->head, out);
        fputc(',', out);
        write_properties(report, entry, out);
        fputs(",\"notes\":[", out);
        for (uint32_t j = 0; j < entry->notes.count; j++) {
            fprintf(out, "%s{", comma(j));
            write_note(&entry->notes.items[j], out);
            fputc('}', out);
        }
        fputs("]}", out);
    }
    fputc(']', out);
    write_ending(report, out);
    fputs("}\n", out);
}

static void write_uri(const char *path, FILE *out)
{
    fputs(*path == '/' ? "\"file://" : "\"", out);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        fprintf(out, (*c < 0x80 && isalnum(*c)) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    fputc('"', out);
}

static void write_location(const Note *note, uint32_t id, FILE *out)
{
    const Frame *frame = note->frames.items;
    fprintf(out, "{\"id\":%u", id);
    put(out, ",\"message\":{\"text\":", note->message);
    fputc('}', out);
    if (note->frames.count && frame->file && frame->line) {
        fputs(",\"physicalLocation\":{\"artifactLocation\":{\"uri\":", out);
        write_uri(frame->file, out);
        fprintf(out, "},\"region\":{\"startLine\":%u}}", frame->line);
    }
    fputc('}', out);
}

static void write_result(const Report *report, const Entry *entry, FILE *out)
{
    fprintf(out,
            "{\"ruleId\":\"%s\",\"ruleIndex\":%d,\"level\":\"%s\",\"occurrenceCount\":%" PRIu64,
            check_kind_info[entry->kind].name, entry->kind, entry_severity(entry), entry->count);
    put(out, ",\"message\":{\"text\":", entry->head.message);
    fputs("},\"locations\":[", out);
    write_location(&entry->head, 0, out);
    fputs("],\"relatedLocations\":[", out);
    for (uint32_t i = 0; i < entry->notes.count; i++) {
        fputs(comma(i), out);
        write_location(&entry->notes.items[i], i + 1, out);
    }
    fputs("],\"properties\":{", out);
    write_properties(report, entry, out);
    fputs("}}", out);
}

static void write_invocation(const Report *report, FILE *out)
{
    const char *failure = describe_failure(report);
    fprintf(out, "{\"executionSuccessful\":%s,\"exitCode\":%d", failure ? "false" : "true",
            report->ending.status);
    if (failure) {
        put(out, ",\"toolExecutionNotifications\":[{\"level\":\"error\",\"message\":{\"text\":",
            failure);
        fputs("}}]", out);
    }
    fputc('}', out);
}

void report_write_sarif(const Report *report, FILE *out)
{
    fputs("{\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"heddle check\","
          "\"version\":\"" HEDDLE_VERSION "\",\"rules\":[",
          out);
    for (CheckKind kind = 0; kind < CHECK_KIND_COUNT; kind++) {
        fprintf(out, "%s\n{\"id\":\"%s\"", comma(kind), check_kind_info[kind].name);
        put(out, ",\"shortDescription\":{\"text\":", check_kind_info[kind].summary);
        fputs("}}", out);
    }
    fputs("]}},\"invocations\":[", out);
    write_invocation(report, out);
    fputs("],\"results\":[", out);
    for (uint32_t i = 0; i < report->entries.count; i++) {
        fprintf(out, "%s\n", comma(i));
        write_result(report, report->entries.items[i], out);
    }
    fputs("]}]}\n", out);
}
