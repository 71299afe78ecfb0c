#include "tools/prof/report/printer.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { TIME_WIDTH = 8, PARAGRAPH_WIDTH = 96 };

static const TimeUnit units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};

const TimeUnit *time_unit_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(units); i++)
        if (strcmp(name, units[i].name) == 0)
            return &units[i];
    return NULL;
}

static const TimeUnit *csv_unit_of(const Printer *p)
{
    return p->unit ? p->unit : time_unit_find("ms");
}

const char *csv_time_unit(const Printer *p)
{
    return csv_unit_of(p)->name;
}

static void print_escaped(Printer *p, const char *text, bool doubles_quotes)
{
    while (*text) {
        char bytes[4];
        uint32_t c = utf8_next(&text);
        if (c == '"' && doubles_quotes)
            fputs("\"\"", p->out);
        else if (c < ' ' || (c >= 0x7f && c < 0xa0))
            fprintf(p->out, "\\x%02x", c);
        else if (c < 0x80)
            putc_unlocked((int)c, p->out);
        else
            fwrite(bytes, 1, utf8_encode(c, bytes), p->out);
    }
}

void print_text(Printer *p, const char *text)
{
    print_escaped(p, text, false);
}

void print_paragraph(Printer *p, const char *opening, const char *indent, const char *text)
{
    for (; *text; opening = indent) {
        char line[PARAGRAPH_WIDTH + 1];
        size_t most = strnlen(text, PARAGRAPH_WIDTH), length = most;
        while (length && text[length] && text[length] != ' ')
            length--;
        length = length ? length : most;
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        fputs(opening, p->out);
        print_text(p, line);
        putc('\n', p->out);
        text += length + (text[length] == ' ');
    }
}

void print_message(Printer *p, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        return;
    fprintf(p->out, "%s ", p->prefix);
    print_text(p, text);
    putc('\n', p->out);
    free(text);
}

static void begin_cell(Printer *p, int padding)
{
    if (p->is_in_row)
        fputs(p->is_csv ? "," : "  ", p->out);
    p->is_in_row = true;
    while (!p->is_csv && padding-- > 0)
        putc_unlocked(' ', p->out);
}

void cell_text(Printer *p, int width, const char *text)
{
    begin_cell(p, width - (int)strnlen(text, (size_t)width));
    /* A spreadsheet would run text that begins like a formula. */
    if (p->is_csv)
        fputs(*text && strchr("=+-@", *text) ? "\"'" : "\"", p->out);
    print_escaped(p, text, p->is_csv);
    if (p->is_csv)
        putc('"', p->out);
}

void cell_figure(Printer *p, int width, const char *format, ...)
{
    char text[64];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(text, sizeof text, format, args);
    va_end(args);
    begin_cell(p, width - length);
    fputs(text, p->out);
}

void cell_none(Printer *p, int width)
{
    cell_figure(p, width, "%s", p->is_csv ? "" : "-");
}

void end_row(Printer *p)
{
    putc('\n', p->out);
    p->is_in_row = false;
}

void print_headings(Printer *p, const Column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cell_text(p, columns[i].width, columns[i].heading);
    end_row(p);
}

/* How many decimals show so many digits in all. */
static int decimals_for(double value, int digits)
{
    int decimals = digits - 1;
    for (double bound = 9.99995; decimals > 0 && value >= bound; decimals--)
        bound *= 10;
    return decimals;
}

void cell_time(Printer *p, double nanoseconds)
{
    const TimeUnit *unit = units;
    if (p->is_csv || p->unit) {
        cell_figure(p, TIME_WIDTH, "%f%s", nanoseconds / csv_unit_of(p)->nanoseconds,
                    p->is_csv ? "" : p->unit->name);
        return;
    }
    while (unit + 1 < units + ARRAY_LEN(units) && nanoseconds >= 0.999995 * unit[1].nanoseconds)
        unit++;
    double value = nanoseconds / unit->nanoseconds;
    int digits = TIME_WIDTH - 1 - (int)strlen(unit->name);
    cell_figure(p, TIME_WIDTH, "%.*f%s", unit == units ? 0 : decimals_for(value, digits), value,
                unit->name);
}

void cell_size(Printer *p, int width, double bytes, const char *suffix, double csv_unit)
{
    static const char *const prefixes[] = {"", "K", "M", "G", "T"};
    size_t scale = 0;
    if (p->is_csv) {
        cell_figure(p, width, "%.*f", csv_unit == 1 ? 0 : 6, bytes / csv_unit);
        return;
    }
    for (; scale + 1 < ARRAY_LEN(prefixes) && bytes >= 1024; scale++)
        bytes /= 1024;
    cell_figure(p, width, "%.*f%sB%s", scale ? decimals_for(bytes, 5) : 0, bytes, prefixes[scale],
                suffix);
}
