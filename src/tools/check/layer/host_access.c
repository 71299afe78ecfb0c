#include "tools/check/layer/host_access.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "tools/check/layer/single_step.h"
#include "tools/check/layer/timeline.h"

enum {
    STEPS_FOR_OBJECT = 2048, /* each time that it is guarded */
    STEPS_IN_ALL = 1 << 14,
    PAGES_OF_INSTRUCTION = 4,
    MOST_VISITORS = 16,
    MOST_FENCES = 4096, /* each costs the process two of its mappings */
};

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

static void lift_guards(Clock *host)
{
    host_access_flush();
    lock_acquire(&lock);
    for (Object **link = &guarded, *object; (object = *link);) {
        if (!clock_covers(host, object->guard)) {
            link = &object->next_guarded;
            continue;
        }
        if (!object->is_freed)
            protect_all(object, PROT_READ | PROT_WRITE);
        clock_clear(&object->guard);
        object->is_hidden = false;
        *link = object->next_guarded;
        object_release(object);
    }
    lock_release(&lock);
}

void host_access_start(void)
{
    timeline_on_wait(lift_guards);
}

void host_access_guard(const Task *task, Object *object, uint64_t offset, uint64_t size, bool hides)
{
    if (!object_is_host_visible(object) || object->kind == OBJECT_INTERNAL || object->is_freed ||
        !check_wants(CHECK_STREAM_RACE))
        return;
    lock_acquire(&lock);
    if (!object->guard) {
        object->next_guarded = guarded;
        guarded = object_retain(object);
    }
    clock_advance(&object->guard, task->stream, task->tick);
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
    const void *pc;
    bool writes;
    ucontext_t *machine;
} HostFault;

static HostFault read_fault(void *address, ucontext_t *machine)
{
    /* Reading is let through first, so an instruction that faults twice is writing. */
    static _Thread_local HostFault last;
    HostFault fault = {.address = (uintptr_t)address, .machine = machine};
#if defined(__x86_64__)
    enum { WRITE_FAULT = 2 };
    fault.pc = (const void *)machine->uc_mcontext.gregs[REG_RIP];
    fault.writes = machine->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT;
#else
    fault.pc = (const void *)machine->uc_mcontext.pc;
#endif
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

/* The host may update memory atomically while a kernel does so at system scope. */
static bool is_atomic_instruction(const void *pc)
{
#if defined(__x86_64__)
    enum { LOCK = 0xf0, OPERAND_SIZE = 0x66, REX = 0x40, EXCHANGE = 0x86 };
    const uint8_t *byte = pc;
    while (*byte == OPERAND_SIZE || (*byte & 0xf0) == REX)
        byte++;
    return *byte == LOCK || (*byte & 0xfe) == EXCHANGE;
#else
    uint32_t word = *(const uint32_t *)pc;
    bool is_exclusive_or_ordered = (word & 0x3f000000) == 0x08000000;
    return is_exclusive_or_ordered || (word & 0x3f200c00) == 0x38200000;
#endif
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
static bool note_access(HostFault fault, Object *object)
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
               fault.address - object->range.start, 1);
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
    if (object->is_freed)
        report_access(CHECK_USE_AFTER_FREE, fault, object, "free memory only after its last use");
    else if (!queue_in_callback() && offset < object->range.size &&
             !is_atomic_instruction(fault.pc) && note_access(fault, object))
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
