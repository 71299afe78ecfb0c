#include "tools/check/layer/host_access.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/io_trap.h"
#include "base/os/signal_context.h"
#include "tools/check/layer/single_step.h"
#include "tools/check/layer/timeline.h"

enum {
    STEPS_FOR_OBJECT = 2048, /* each time that it is guarded */
    STEPS_IN_ALL = 1 << 14,
    PAGES_OF_INSTRUCTION = 4,
    MOST_VISITORS = 16,
    MOST_FENCES = 4096, /* each costs the process two of its mappings */
};

static pid_t watched_process;
static Lock lock;
static Object *guarded; /* each with a reference */

static bool protect(uint64_t address, uint64_t size, int protection)
{
    uint64_t start = address - address % (uint64_t)getpagesize();
    return mprotect((void *)(uintptr_t)start, address + size - start, protection) == 0;
}

static void protect_all(const Object *object, int protection)
{
    protect(object->range.start, object->range.size, protection);
}

static void protect_span(const Object *object, const GuardedSpan *span, int protection)
{
    protect(object->range.start + span->offset, span->size, protection);
}

/* Opens the parts whose work the host has waited for, as with one half of a double buffer. */
static void lift_spans(Object *object, const Clock *host)
{
    uint32_t kept = 0, count = object->span_count;
    if (count > MOST_GUARDED_SPANS || object->is_freed)
        return;
    for (const GuardedSpan *span = object->spans; span < object->spans + count; span++) {
        if (clock_time(host, span->stream) >= span->tick)
            protect_span(object, span, PROT_READ | PROT_WRITE);
        else
            object->spans[kept++] = *span;
    }
    object->span_count = kept;
    for (uint32_t i = 0; kept < count && i < kept; i++)
        protect_span(object, &object->spans[i], object->is_hidden ? PROT_NONE : PROT_READ);
}

static void lift_guards(Clock *host)
{
    host_access_flush();
    lock_acquire(&lock);
    for (Object **link = &guarded, *object; (object = *link);) {
        if (!clock_covers(host, object->guard)) {
            lift_spans(object, host);
            link = &object->next_guarded;
            continue;
        }
        if (!object->is_freed)
            protect_all(object, PROT_READ | PROT_WRITE);
        clock_clear(&object->guard);
        object->is_hidden = false;
        object->span_count = 0;
        *link = object->next_guarded;
        object_release(object);
    }
    lock_release(&lock);
}

static void trap_system_calls(void);

void host_access_start(void)
{
    watched_process = getpid();
    timeline_on_wait(lift_guards);
}

void host_access_guard(const Task *task, Object *object, uint64_t offset, uint64_t size, bool hides)
{
    if (!object_is_host_visible(object) || object->kind == OBJECT_INTERNAL || object->is_freed ||
        !check_wants(CHECK_STREAM_RACE))
        return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, trap_system_calls);
    io_trap_extend();
    lock_acquire(&lock);
    if (!object->guard) {
        object->next_guarded = guarded;
        guarded = object_retain(object);
    }
    clock_advance(&object->guard, task->stream, task->tick);
    if (object->span_count < MOST_GUARDED_SPANS)
        object->spans[object->span_count] = (GuardedSpan){offset, size, task->stream, task->tick};
    object->span_count = min_u32(object->span_count, MOST_GUARDED_SPANS) + 1;
    object->is_hidden |= hides;
    object->steps = 0;
    protect(object->range.start + offset, size, object->is_hidden ? PROT_NONE : PROT_READ);
    lock_release(&lock);
}

void host_access_allocated(Object *object)
{
    static atomic_uint fences;
    if (!object_is_host_visible(object))
        return;
    protect_all(object, PROT_READ | PROT_WRITE);
    /* The red zone stops an overrun, and the C library's look at what precedes the next one. */
    if (object->is_fresh && fences++ < MOST_FENCES)
        protect(align_up(object->range.start + object->range.size, (uint64_t)getpagesize()), 1,
                PROT_NONE);
}

void host_access_freed(Object *object)
{
    /* Variables go at exit, when other threads and destructors may still read them. */
    if (object_is_host_visible(object))
        protect_all(object, object->kind == OBJECT_ALLOCATED ? PROT_NONE : PROT_READ | PROT_WRITE);
}

typedef struct HostFault {
    uint64_t address;
    const void *pc; /* NULL for a call that this thread is making */
    bool writes;
    void *machine;
} HostFault;

static HostFault read_fault(void *address, void *machine)
{
    /* Reading is let through first, so an instruction that faults twice is writing. */
    static _Thread_local HostFault last;
    HostFault fault = {(uintptr_t)address, (const void *)signal_context_pc(machine),
                       signal_context_was_write(machine), machine};
    fault.writes |= !last.writes && last.pc == fault.pc && last.address == fault.address;
    return last = fault;
}

static void report_access(CheckKind kind, HostFault fault, const Object *object, const char *help)
{
    Draft draft;
    Topic topic = {kind, .place = place_on_host(place_of_fault(fault.pc)),
                   .order = finding_next_order()};
    if (!finding_begin(&draft, topic, 1))
        return;
    const char *position = describe_position(&draft, (int64_t)(fault.address - object->range.start),
                                             1, object->range.size);
    if (kind == CHECK_INVALID_FREE)
        finding_say(&draft, "free() or delete is given %s", object_describe(&draft, object));
    else
        finding_say(&draft, "host code %s %s %s%s", fault.writes ? "writes" : "reads", position,
                    object_describe(&draft, object), object->is_freed ? " that was freed" : "");
    object_add_notes(&draft, object);
    finding_end(&draft, help);
}

static void report_use_after_free(HostFault fault, const Object *object)
{
    report_access(CHECK_USE_AFTER_FREE, fault, object, "free memory only after its last use");
}

static bool is_in_c_library(const void *pc)
{
    Dl_info culprit, library;
    return dladdr(pc, &culprit) && dladdr((void *)getpagesize, &library) &&
           culprit.dli_fbase == library.dli_fbase;
}

static void report_fatal(HostFault fault, const Object *object)
{
    /* The C library keeps a block's size in the word before it. */
    if (fault.address + sizeof(size_t) == object->range.start && is_in_c_library(fault.pc))
        report_access(CHECK_INVALID_FREE, fault, object,
                      "release memory with the call that matches its allocation: cudaFree for "
                      "cudaMalloc and cudaMallocManaged, cudaFreeHost for cudaMallocHost");
    else if (!object_is_host_visible(object))
        report_access(CHECK_DEVICE_POINTER, fault, object,
                      "only kernels can follow a device pointer; copy the data with cudaMemcpy, or "
                      "allocate it with cudaMallocManaged");
    else
        report_access(CHECK_OUT_OF_BOUNDS, fault, object,
                      "compare the index with the array's length, and check that the allocation's "
                      "size is in bytes");
}

/* ---- Accesses to guarded pages ---- */

/* A place in the host's code. Its first access since the last call is compared with the device's
 * work at once, and the rest together, so that they do not crowd that work out of the timeline. */
typedef struct Visitor {
    const CallStack *stack;
    Task *rest;
} Visitor;

static Lock visitor_lock;
static Visitor visitors[MOST_VISITORS];
static _Atomic size_t visitor_count;

bool host_access_is_recent(void)
{
    return visitor_count;
}

void host_access_flush(void)
{
    if (!visitor_count)
        return;
    lock_acquire(&visitor_lock);
    for (size_t i = 0; i < visitor_count; i++)
        if (visitors[i].rest)
            timeline_end(visitors[i].rest);
    visitor_count = 0;
    lock_release(&visitor_lock);
}

/* False if there is no room to follow more accesses from that place. */
static bool note_access(HostFault fault, Object *object, uint64_t bytes)
{
    const CallStack *stack = place_of_fault(fault.pc);
    lock_acquire(&visitor_lock);
    Visitor *visitor = visitors;
    while (visitor < visitors + visitor_count && visitor->stack != stack)
        visitor++;
    bool is_known = visitor < visitors + visitor_count;
    bool has_room = visitor < visitors + MOST_VISITORS;
    Task *task = is_known && visitor->rest ? visitor->rest : timeline_host_task(stack);
    task_touch(task, object, fault.writes ? TOUCH_WRITE : TOUCH_READ,
               fault.address - object->range.start, bytes);
    if (is_known)
        visitor->rest = task;
    else
        timeline_end(task);
    if (!is_known && has_room)
        visitors[visitor_count++] = (Visitor){stack, NULL};
    lock_release(&visitor_lock);
    return has_room;
}

/* Those that are open for the one instruction that this thread is stepping through. */
static _Thread_local struct {
    Object *object; /* with a reference */
    uint64_t address;
} open_pages[PAGES_OF_INSTRUCTION];
static _Thread_local size_t open_page_count;

static void close_pages(void)
{
    lock_acquire(&lock);
    while (open_page_count) {
        Object *object = open_pages[--open_page_count].object;
        if (object->guard)
            protect(open_pages[open_page_count].address, 1,
                    object->is_hidden ? PROT_NONE : PROT_READ);
        object_release(object);
    }
    lock_release(&lock);
}

/* A page may hold both what the host has waited for and what it has not. */
static void watch_page_again(HostFault fault, Object *object)
{
    static atomic_uint steps;
    if (open_page_count == PAGES_OF_INSTRUCTION || object->steps >= STEPS_FOR_OBJECT ||
        steps >= STEPS_IN_ALL || !single_step(fault.machine, close_pages))
        return;
    object->steps++;
    steps++;
    open_pages[open_page_count].object = object_retain(object);
    open_pages[open_page_count++].address = fault.address;
}

static bool serve(HostFault fault, Object *object)
{
    uint64_t offset = fault.address - object->range.start;
    if (!object_is_host_visible(object) ||
        offset >= align_up(object->range.size, (uint64_t)getpagesize())) {
        report_fatal(fault, object);
        return false;
    }
    /* The host may update memory atomically while a kernel does so at system scope. */
    bool may_race = !tool_in_host_function() && offset < object->range.size &&
                    !signal_context_is_atomic(fault.machine);
    if (object->is_freed)
        report_use_after_free(fault, object);
    else if (may_race && note_access(fault, object, 1))
        watch_page_again(fault, object);
    if (protect(fault.address, 1, fault.writes ? PROT_READ | PROT_WRITE : PROT_READ))
        return true;
    /* The process may have as many mappings as it is allowed. */
    return protect(object->range.start, object->range.size, PROT_READ | PROT_WRITE);
}

bool host_access_faulted(void *address, void *machine_context)
{
    int saved_errno = errno;
    HostFault fault = read_fault(address, machine_context);
    Object *object = object_near(fault.address);
    bool can_retry = object && serve(fault, object);
    object_release(object);
    if (!can_retry) {
        host_access_flush();
        findings_flush();
    }
    errno = saved_errno;
    return can_retry;
}

/* ---- System calls ---- */

/* The mapping that kernels use is never protected. A forked child does not have it. */
static uint64_t unguarded(uint64_t buffer)
{
    return getpid() == watched_process ? (uintptr_t)tool_real_address(buffer) : buffer;
}

static void note_system_call(uint64_t buffer, size_t bytes, bool was_filled)
{
    if (getpid() != watched_process || tool_in_host_function())
        return;
    HostFault access = {buffer, .writes = was_filled};
    Object *object = object_at(buffer, false);
    if (object && object->is_freed)
        report_use_after_free(access, object);
    else if (object && object->guard)
        note_access(access, object,
                    min_u64(bytes, object->range.start + object->range.size - buffer));
    object_release(object);
}

static void trap_system_calls(void)
{
    io_trap_set(&(IoTrap){tool_space.host_visible.start, tool_space.host_visible.end, unguarded,
                          note_system_call});
}
