/* Findings, as `heddle check` reads them from logs and writes them for people and programs. */
#pragma once

#include <stdio.h>

#include "base/diag.h"
#include "base/map.h"
#include "base/supervise.h"
#include "base/vec.h"
#include "tools/check/model/kinds.h"
#include "tools/check/model/log.h"

typedef struct Frame {
    const char *file; /* NULL if it is not known */
    uint32_t line, column;
    const char *function; /* or NULL */
    const char *object;   /* of host code: its executable or library */
    uint64_t offset;
} Frame;
typedef VEC(Frame) Frames;

/* After frames_resolve, the first frame is the innermost in the user's own source. */
typedef struct Note {
    const char *message;
    Frames frames;
    bool is_rival, is_in_library;
    bool is_from_python; /* the call is Python's or a package's, and not the user's C++ */
} Note;

typedef struct Process {
    uint32_t pid;
    int32_t rank;
    const char *program;
} Process;

typedef struct Entry {
    CheckKind kind;
    Certainty certainty; /* after triage, CERTAIN or DOUBTFUL */
    Note head;
    VEC(Note) notes;
    const char *help;
    const char *kernel; /* NULL outside one */
    uint32_t block[3], thread[3];
    uint64_t count;
    uint32_t process, process_count; /* the first that had it; and how many did */
    uint64_t order;
    uint32_t rank, number;
} Entry;
typedef VEC(Entry *) Entries;

typedef struct Report {
    Arena *arena;
    VEC(Process) processes;
    Entries entries;
    uint32_t suppressed;
    Ending ending; /* of the command that was checked */
    Map sources;   /* see source.h */
} Report;

/* Reads every log in the folder. */
void report_read(Report *report, const char *folder, Diag *diag);
/* Drops consequences, merges repeats, and puts causes first. Needs resolved frames. */
void report_triage(Report *report);

static inline const char *entry_severity(const Entry *entry)
{
    return entry->certainty == CERTAIN ? "error" : "warning";
}

uint32_t report_count_errors(const Report *report);

/* A limit of 0 is none. */
void report_write_text(Report *report, uint32_t limit, FILE *out);
void report_write_json(const Report *report, FILE *out);
void report_write_sarif(const Report *report, FILE *out);
