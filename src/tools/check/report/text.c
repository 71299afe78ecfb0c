/* The report for people, in the form that editors know from compilers. */
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "tools/check/report/source.h"

enum { LONGEST_SHOWN = 200 };

static void write_place(const Frame *frame, FILE *out)
{
    if (frame->file)
        fprintf(out, "%s:%u", frame->file, frame->line);
    else
        fprintf(out, "%s+0x%" PRIx64, path_name(frame->object), frame->offset);
}

/* The names of templates can run to pages. */
static void write_brief(const char *text, FILE *out)
{
    fprintf(out, "%.*s%s", LONGEST_SHOWN, text, strlen(text) > LONGEST_SHOWN ? "..." : "");
}

static void write_note(Report *report, const Note *note, const char *label, FILE *out)
{
    const Frames *frames = &note->frames;
    if (frames->count)
        write_place(frames->items, out);
    fprintf(out, "%s: %s: %s\n", frames->count ? "" : "heddle", label, note->message);
    const char *line = frames->count ? source_line(report, frames->items) : NULL;
    if (line) {
        fprintf(out, "%6u | ", frames->items[0].line);
        write_brief(line + strspn(line, " \t"), out);
        fputc('\n', out);
    }
    for (uint32_t i = 1; i < frames->count; i++) {
        fputs("         called from ", out);
        write_place(&frames->items[i], out);
        fputc('\n', out);
    }
}

static void write_entry(Report *report, const Entry *entry, FILE *out)
{
    const Process *process = &report->processes.items[entry->process];
    write_note(report, &entry->head,
               arena_printf(report->arena, "%s: %s", entry_severity(entry),
                            check_kind_info[entry->kind].name),
               out);
    if (entry->kernel) {
        fputs("         in kernel ", out);
        write_brief(entry->kernel, out);
        fprintf(out, ", block (%u,%u,%u), thread (%u,%u,%u)\n", entry->block[0], entry->block[1],
                entry->block[2], entry->thread[0], entry->thread[1], entry->thread[2]);
    }
    if (process->rank >= 0)
        fprintf(out, "         in MPI rank %d\n", process->rank);
    else if (report->processes.count > 1)
        fprintf(out, "         in %s, process %u\n", process->program, process->pid);
    if (entry->process_count > 1)
        fprintf(out, "         %" PRIu64 " times in all, in %u processes\n", entry->count,
                entry->process_count);
    else if (entry->count > 1)
        fprintf(out, "         %" PRIu64 " times in all\n", entry->count);
    VEC_FOR_EACH (note, &entry->notes)
        if (note->frames.count || note->is_rival)
            write_note(report, note, "note", out);
    fprintf(out, "help: %s\n\n", entry->help);
}

void report_write_text(Report *report, uint32_t limit, FILE *out)
{
    uint32_t count = report->entries.count, shown = limit ? min_u32(limit, count) : count;
    for (uint32_t i = 0; i < shown; i++)
        write_entry(report, report->entries.items[i], out);
    if (shown < count)
        fprintf(out, "heddle: note: %u more are not shown; --print-limit 0 shows all\n",
                count - shown);
}
