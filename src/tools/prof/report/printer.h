/* Tables as nvprof prints them: in columns, or as CSV. */
#pragma once

#include <stdio.h>

#include "base/util.h"

typedef struct TimeUnit {
    const char *name;
    double nanoseconds;
} TimeUnit;

/* NULL unless it is s, ms, us or ns. */
const TimeUnit *time_unit_find(const char *name);

typedef struct Printer {
    FILE *out;
    bool is_csv;
    const TimeUnit *unit; /* NULL lets each figure have its own */
    char prefix[24];      /* "==123==" */
    bool is_in_row;
} Printer;

/* One line after the prefix. */
void print_message(Printer *p, const char *format, ...) PRINTF_LIKE(2, 3);
/* With control characters spelt out, so that a name cannot command the terminal. */
void print_text(Printer *p, const char *text);
/* Breaks the text between words. Its first line follows `opening`, and the others `indent`. */
void print_paragraph(Printer *p, const char *opening, const char *indent, const char *text);

typedef struct Column {
    const char *heading;
    int width; /* 0 for the last, which is not padded */
} Column;
void print_headings(Printer *p, const Column *columns, size_t count);

/* In CSV, text is quoted and figures are bare. */
void cell_text(Printer *p, int width, const char *text);
void cell_figure(Printer *p, int width, const char *format, ...) PRINTF_LIKE(3, 4);
void cell_none(Printer *p, int width);
void cell_time(Printer *p, double nanoseconds);
/* In CSV, as a multiple of `csv_unit`. */
void cell_size(Printer *p, int width, double bytes, const char *suffix, double csv_unit);
void end_row(Printer *p);

/* Of times in CSV. */
const char *csv_time_unit(const Printer *p);
