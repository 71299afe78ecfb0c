#include "tools/check/layer/place.h"

#include <ctype.h>
#include <string.h>

#include "base/demangle.h"
#include "base/file.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "format/cubin/debug_names.h"
#include "runtime/observer.h"
#include "tools/check/layer/python.h"

enum { MOST_FRAMES = 40 };

struct LineMap {
    const CubinSite *sites;
    const char **files;
    uint32_t site_count;
};

/* The addresses of the instructions that made each call. */
typedef struct Trace {
    uintptr_t call_site; /* the runtime's view of the innermost, or 0 */
    const char *python;  /* the frames of Python around them, interned; or NULL */
    uintptr_t frames[MOST_FRAMES];
} Trace;

static Lock lock;
static Arena arena;
static Map modules = {.arena = &arena}, stacks = {.arena = &arena};
static Map names[2] = {{.arena = &arena}, {.arena = &arena}};

void places_start(void)
{
    void *frame;
    stack_trace(&frame, 1);
}

void places_learn_module(const ToolModule *module)
{
    const CubinModule *cubin = module->cubin;
    lock_acquire(&lock);
    LineMap *lines = ARENA_NEW(&arena, LineMap);
    lines->site_count = cubin->site_count;
    lines->sites = arena_copy(&arena, cubin->sites, cubin->site_count * sizeof(CubinSite));
    lines->files = ARENA_ARRAY(&arena, const char *, cubin->file_count);
    for (uint32_t i = 0; i < cubin->file_count; i++)
        lines->files[i] = arena_strdup(&arena, cubin->files[i]);
    map_put(&modules, (const void *)&module->handle, sizeof module->handle, lines);
    lock_release(&lock);
}

const LineMap *places_of_module(const ToolModule *module)
{
    lock_acquire(&lock);
    const LineMap *lines = map_get(&modules, (const void *)&module->handle, sizeof module->handle);
    lock_release(&lock);
    return lines;
}

static bool trace_has(const Trace *trace, size_t count, uintptr_t frame)
{
    for (size_t i = 0; i < count; i++)
        if (trace->frames[i] == frame)
            return true;
    return false;
}

static CallStack describe(Arena *scratch, const Trace *trace, size_t count)
{
    Text text = {.arena = scratch};
    const void *own = library_at((uintptr_t)describe).identity;
    CallStack stack = {.is_chevrons =
                           trace->call_site && !trace_has(trace, count, trace->call_site)};
    for (size_t i = 0; i < count; i++) {
        uintptr_t frame = trace->frames[i];
        LoadedObject object = library_at(frame);
        if (trace->python && python_owns(object))
            break;
        if (!object.identity || object.identity == own)
            continue;
        if (starts_with(path_name(object.path), "libheddle-")) {
            stack.is_library |= !text.length;
            continue;
        }
        /* The innermost frame of a launch is the kernel's stub. */
        if (stack.is_chevrons && !text.length && library_at(trace->call_site).identity) {
            frame = trace->call_site;
            object = library_at(frame);
        }
        text_printf(&text, "frame\t%llu\t%s\n", (unsigned long long)(frame - object.bias),
                    *object.path ? path_absolute(scratch, object.path) : process_executable());
    }
    text_puts(&text, trace->python ?: "");
    stack.frames = text_string(&text);
    return stack;
}

static const CallStack *intern(const Trace *trace, size_t count)
{
    size_t size = offsetof(Trace, frames) + count * sizeof trace->frames[0];
    lock_acquire(&lock);
    CallStack *stack = map_get(&stacks, trace, size);
    lock_release(&lock);
    if (stack)
        return stack;
    /* The loader has a lock of its own, which a library's constructor may hold as it calls us. */
    Arena scratch = {0};
    CallStack described = describe(&scratch, trace, count);
    lock_acquire(&lock);
    described.frames = arena_strdup(&arena, described.frames);
    stack = arena_copy(&arena, &described, sizeof described);
    map_put(&stacks, trace, size, stack);
    lock_release(&lock);
    arena_free(&scratch);
    return stack;
}

static const char *python_frames(void)
{
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    python_write_frames(&text);
    const char *frames = place_of_frames(text_string(&text))->frames;
    arena_free(&scratch);
    return frames;
}

/* From the frame of `pc` outwards; all of them for NULL. */
static const CallStack *capture(const void *call_site, const void *pc)
{
    void *returns[MOST_FRAMES];
    Trace trace = {.call_site = call_site ? (uintptr_t)call_site - 1 : 0};
    size_t count = 0;
    bool is_inside = !pc;
    if (pc)
        trace.frames[count++] = (uintptr_t)pc;
    else if (python_is_present())
        trace.python = python_frames();
    for (int i = 0, depth = stack_trace(returns, MOST_FRAMES); i < depth; i++) {
        if (is_inside)
            trace.frames[count++] = (uintptr_t)returns[i] - 1;
        is_inside |= returns[i] == pc;
    }
    return intern(&trace, count);
}

const CallStack *place_of_call(void)
{
    return capture(runtime_call_site(), NULL);
}

const CallStack *place_of_fault(const void *pc)
{
    return capture(NULL, pc);
}

const CallStack *place_of_frames(const char *frames)
{
    static Map by_frames = {.arena = &arena};
    lock_acquire(&lock);
    CallStack *stack = map_get_string(&by_frames, frames);
    if (!stack) {
        stack = ARENA_NEW(&arena, CallStack);
        stack->frames = arena_strdup(&arena, frames);
        map_put_string(&by_frames, frames, stack);
    }
    lock_release(&lock);
    return stack;
}

bool place_same_line(Place a, Place b)
{
    if (!a.lines || a.lines != b.lines)
        return false;
    const CubinSite *x = &a.lines->sites[a.site], *y = &a.lines->sites[b.site];
    return x->file == y->file && x->line == y->line;
}

void place_write(Text *out, Place place)
{
    if (place.stack)
        text_puts(out, place.stack->frames);
    const LineMap *lines = place.lines;
    for (uint64_t site = place.site; lines && site && site < lines->site_count;) {
        const CubinSite *at = &lines->sites[site];
        text_printf(out, "site\t%u\t%u\t%s\n", at->line, at->column, lines->files[at->file]);
        site = at->inlined_at;
    }
}

static const char *variable_name(const char *symbol)
{
    const char *local = debug_identifier(symbol);
    if (local)
        return arena_strndup(&arena, local, strcspn(local, (char[]){DEBUG_NAME_MARK, 0}));
    const char *full = demangle(&arena, symbol), *name = full + strlen(full);
    while (name > full && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    return *name ? name : full;
}

const char *source_name(const char *symbol, bool is_variable)
{
    lock_acquire(&lock);
    const char *name = map_get_string(&names[is_variable], symbol);
    if (!name) {
        name = is_variable ? variable_name(symbol) : demangle(&arena, symbol);
        map_put_string(&names[is_variable], symbol, (void *)name);
    }
    lock_release(&lock);
    return name;
}
