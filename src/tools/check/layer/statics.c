#include "tools/check/layer/statics.h"

#include "base/map.h"
#include "base/os/library.h"
#include "base/os/object.h"
#include "base/os/process.h"
#include "base/ranges.h"
#include "base/sync.h"
#include "tools/check/layer/place.h"

typedef struct Variable {
    Range range; /* in its file's addresses */
    const char *symbol;
} Variable;

static Lock lock;
static Arena arena;
static Map files = {.arena = &arena}; /* from a path to the Ranges of its variables */

static void add_variable(ObjectVariable found, void *variables)
{
    if (ranges_overlap(variables, found.address, found.size))
        return;
    Variable *variable = ARENA_NEW(&arena, Variable);
    *variable =
        (Variable){{.start = found.address, .size = found.size}, arena_strdup(&arena, found.name)};
    ranges_insert(variables, &variable->range);
}

static Ranges *variables_of(const char *path)
{
    Ranges *variables = map_get_string(&files, path);
    if (!variables) {
        variables = ARENA_NEW(&arena, Ranges);
        object_file_visit_variables(*path ? path : process_executable(), add_variable, variables);
        map_put_string(&files, path, variables);
    }
    return variables;
}

bool statics_find(uint64_t address, Static *found)
{
    LoadedObject file = library_segment_at(address).size ? library_at(address) : (LoadedObject){0};
    if (!file.identity)
        return false;
    lock_acquire(&lock);
    const Variable *variable =
        (const Variable *)ranges_overlap(variables_of(file.path), address - file.bias, 1);
    lock_release(&lock);
    if (variable)
        *found = (Static){variable->range.start + file.bias, variable->range.size,
                          source_name(variable->symbol, true)};
    return variable;
}
