/* nvidia-smi's ways of printing a snapshot, to stdout. */
#pragma once

#include "tools/smi/snapshot.h"

void view_table(const Snapshot *snapshot);
void view_list(const Snapshot *snapshot);
/* Every field, a line each. */
void view_details(const Snapshot *snapshot);

typedef struct Query {
    bool of_processes, no_header, no_units;
    VEC(const struct Column *) columns;
} Query;

/* Takes a list of names with commas between. Returns NULL, or the first that is unknown. */
const char *query_parse(Query *query, Arena *arena, const char *names);
void query_list_columns(bool of_processes);
void view_query(const Snapshot *snapshot, const Query *query);
