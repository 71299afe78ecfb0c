#include "base/text.h"
#include "tools/prof/report/tables.h"

enum { GRID = 19, BLOCK = 14, NARROW = 8, WIDE = 10, DEVICE = 15 };

static const Column device_columns[] = {
    {"Start", NARROW},    {"Duration", NARROW}, {"Grid Size", GRID},  {"Block Size", BLOCK},
    {"Regs*", NARROW},    {"SSMem*", NARROW},   {"DSMem*", NARROW},   {"Size", NARROW},
    {"Throughput", WIDE}, {"SrcMemType", WIDE}, {"DstMemType", WIDE}, {"Device", DEVICE},
    {"Context", NARROW},  {"Stream", NARROW},   {"Name", 0}};
static const Column api_columns[] = {{"Start", NARROW}, {"Duration", NARROW}, {"Name", 0}};

typedef struct TraceTable {
    Printer *p;
    const Profile *profile;
    bool of_device, of_api;
    Text name;
} TraceTable;

static void cell_shape(Printer *p, int width, const uint32_t *shape)
{
    for (int i = 0; i < (p->is_csv ? 3 : 1); i++) {
        if (!shape)
            cell_none(p, width);
        else if (p->is_csv)
            cell_figure(p, width, "%u", shape[i]);
        else
            cell_figure(p, width, "(%u %u %u)", shape[0], shape[1], shape[2]);
    }
}

static void cells_of_kernel(Printer *p, const Activity *a)
{
    bool is_kernel = a->kind == ACTIVITY_KERNEL;
    cell_shape(p, GRID, is_kernel ? a->grid : NULL);
    cell_shape(p, BLOCK, is_kernel ? a->block : NULL);
    if (is_kernel && a->registers)
        cell_figure(p, NARROW, "%u", a->registers);
    else
        cell_none(p, NARROW);
    for (int i = 0; i < 2; i++) {
        if (is_kernel)
            cell_size(p, NARROW, i ? a->dynamic_shared : a->static_shared, "", 1);
        else
            cell_none(p, NARROW);
    }
}

static void cells_of_transfer(Printer *p, const Activity *a)
{
    bool moves = a->kind == ACTIVITY_COPY || a->kind == ACTIVITY_FILL;
    if (moves)
        cell_size(p, NARROW, (double)a->bytes, "", 1 << 10);
    else
        cell_none(p, NARROW);
    if (moves && a->duration)
        cell_size(p, WIDE, 1e9 * (double)a->bytes / (double)a->duration, "/s", 1 << 30);
    else
        cell_none(p, WIDE);
    for (int i = 0; i < 2; i++) {
        Storage storage = i ? a->destination : a->source;
        if (storage != STORAGE_NONE)
            cell_text(p, WIDE, storage_names[storage]);
        else
            cell_none(p, WIDE);
    }
}

static void cells_of_place(Printer *p, const Profile *profile, const Activity *a)
{
    if (!activity_is_on_device(a)) {
        cell_none(p, DEVICE);
        cell_none(p, NARROW);
        cell_none(p, NARROW);
        return;
    }
    Title device = profile_title(profile, LABEL_DEVICE, a->device);
    if (!p->is_csv)
        device.text[DEVICE] = '\0';
    cell_text(p, DEVICE, device.text);
    cell_figure(p, NARROW, p->is_csv ? "\"%u\"" : "%u", a->context);
    cell_figure(p, NARROW, p->is_csv ? "\"%u\"" : "%u", a->stream);
}

static const char *row_name(TraceTable *table, const Activity *a)
{
    const char *name = profile_name(table->profile, a->name);
    const char *work = profile_name(table->profile, a->detail);
    bool is_csv = table->p->is_csv;
    table->name.length = 0;
    if (a->kind == ACTIVITY_RANGE || a->kind == ACTIVITY_MARK)
        text_printf(&table->name, "[%s] %s", a->kind == ACTIVITY_MARK ? "Marker" : "Range", name);
    else if (a->kind == ACTIVITY_CALL && *work && *work != '[' && a->detail != a->name)
        text_printf(&table->name, "%s (%s [%u])", name, work, a->correlation);
    else if (!is_csv && a->correlation && (*work || activity_is_on_device(a)))
        text_printf(&table->name, "%s [%u]", name, a->correlation);
    else
        return name;
    return text_string(&table->name);
}

static void print_row(void *state, const Activity *a)
{
    TraceTable *table = state;
    Printer *p = table->p;
    if (!(activity_is_on_device(a) ? table->of_device : table->of_api))
        return;
    cell_time(p, (double)a->start);
    cell_time(p, (double)a->duration);
    if (table->of_device) {
        cells_of_kernel(p, a);
        cells_of_transfer(p, a);
        cells_of_place(p, table->profile, a);
    }
    cell_text(p, 0, row_name(table, a));
    if (p->is_csv && a->correlation && a->kind != ACTIVITY_RANGE)
        cell_figure(p, 0, "%u", a->correlation);
    else if (p->is_csv)
        cell_none(p, 0);
    end_row(p);
}

static void print_csv_head(Printer *p, bool of_device)
{
    static const char device_headings[] =
        "\"Grid X\",\"Grid Y\",\"Grid Z\",\"Block X\",\"Block Y\",\"Block Z\","
        "\"Registers Per Thread\",\"Static SMem\",\"Dynamic SMem\",\"Size\",\"Throughput\","
        "\"SrcMemType\",\"DstMemType\",\"Device\",\"Context\",\"Stream\",";
    fprintf(p->out, "\"Start\",\"Duration\",%s\"Name\",\"Correlation_ID\"\n%s,%s,%s,\n",
            of_device ? device_headings : "", csv_time_unit(p), csv_time_unit(p),
            of_device ? ",,,,,,,B,B,KB,GB/s,,,,,," : "");
}

void print_trace(Printer *p, Profile *profile, bool of_device, bool of_api)
{
    TraceTable table = {p, profile, of_device, of_api, {.arena = profile->arena}};
    if (p->is_csv)
        print_csv_head(p, of_device);
    else if (of_device)
        print_headings(p, device_columns, ARRAY_LEN(device_columns));
    else
        print_headings(p, api_columns, ARRAY_LEN(api_columns));
    activities_visit(&profile->activities, print_row, &table);
    if (of_device && !p->is_csv)
        fputs("\nRegs: Registers for each thread; known only on a GPU.\n"
              "SSMem: Static shared memory for each block.\n"
              "DSMem: Dynamic shared memory for each block.\n"
              "SrcMemType: The kind of memory that a copy reads, or a memset writes.\n"
              "DstMemType: The kind of memory that a copy writes.\n",
              p->out);
}
