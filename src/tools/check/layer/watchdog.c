#include "tools/check/layer/watchdog.h"

#include <string.h>
#include <unistd.h>

#include "tools/check/layer/mbarrier.h"

/* How long nothing may change, with the host waiting. Another host thread could still write a
 * flag in its own memory, so that gets longer. */
#define PATIENCE_NS UINT64_C(2000000000)
#define HOST_FLAG_PATIENCE_NS (5 * PATIENCE_NS)

enum { MOST_PLACES = 8, TIMEOUT_STATUS = 124 };

static Lock lock;
static Task *running; /* linked by next_running */
static _Atomic uint64_t progress_ns, host_waited_ns, host_entered_ns;
static atomic_uint host_calls;

static void note_progress(void)
{
    atomic_store_explicit(&progress_ns, monotonic_ns(), memory_order_relaxed);
}

void watchdog_began(Task *task)
{
    lock_acquire(&lock);
    task->next_running = running;
    running = task;
    lock_release(&lock);
    note_progress();
}

void watchdog_ended(Task *task)
{
    lock_acquire(&lock);
    Task **link = &running;
    while (*link && *link != task)
        link = &(*link)->next_running;
    if (*link)
        *link = task->next_running;
    lock_release(&lock);
    note_progress();
}

void watchdog_host_enters(void)
{
    host_calls++;
    host_entered_ns = monotonic_ns();
}

void watchdog_host_leaves(bool was_waiting)
{
    host_calls--;
    if (was_waiting)
        host_waited_ns = monotonic_ns();
}

/* Blocked in a call, or asking again and again. */
static bool host_is_waiting(uint64_t since)
{
    return (host_calls && host_entered_ns < since) || host_waited_ns > since;
}

static bool is_stuck(Task *task, uint64_t since, uint64_t idle_ns)
{
    Launch *launch = task->launch;
    if (!launch)
        return task->kind == WORK_WAIT_VALUE;
    bool stuck = !launch->polls_host || idle_ns > HOST_FLAG_PATIENCE_NS;
    lock_acquire(&launch->lock);
    FOR_EACH_RUNNING_BLOCK (block, launch)
        stuck &= block->polled_ns > since;
    lock_release(&launch->lock);
    return stuck;
}

bool watchdog_block_polled(CubinContext *context)
{
    Block *block = block_of(context);
    uint64_t now = monotonic_ns();
    if (block->has_changed_memory || !block->polled_ns)
        progress_ns = now;
    block->has_changed_memory = false;
    block->polled_ns = now;
    uint64_t idle_ns = now - min_u64(progress_ns, now), since = now - PATIENCE_NS / 2;
    if (idle_ns < PATIENCE_NS || !host_is_waiting(since) || !check_wants(CHECK_DEADLOCK))
        return false;
    bool stuck = true;
    lock_acquire(&lock);
    for (Task *task = running; task && stuck; task = task->next_running)
        stuck = is_stuck(task, since, idle_ns);
    lock_release(&lock);
    return stuck;
}

/* ---- Who waits where ---- */

typedef struct Crowd {
    const char *doing;
    uint32_t site, threads, first_thread;
    const Mbarrier *mbarrier; /* that the first waits on; or NULL */
} Crowd;

typedef struct Crowds {
    Crowd items[MOST_PLACES];
    size_t count;
} Crowds;

static void add_crowd(Crowds *crowds, const char *doing, uint32_t site, uint32_t warp,
                      uint32_t lanes)
{
    Crowd *crowd = crowds->items;
    while (crowd < crowds->items + crowds->count && (crowd->site != site || crowd->doing != doing))
        crowd++;
    if (crowd == crowds->items + MOST_PLACES)
        return;
    if (crowd == crowds->items + crowds->count)
        crowds->items[crowds->count++] =
            (Crowd){doing, site, .first_thread = warp * WARP_SIZE + trailing_zeros(lanes)};
    crowd->threads += (uint32_t)__builtin_popcount(lanes);
}

static void add_waiting(Crowds *crowds, const ExecBlock *exec, uint32_t warp,
                        const ExecPaths *paths, const char *doing)
{
    for (const ExecPath *path = paths->items; path < paths->items + paths->count; path++)
        add_crowd(crowds, doing, exec->kernel->regions[path->region].site, warp, path->mask);
}

static uint32_t lanes_of(const ExecPaths *paths)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < paths->count; i++)
        lanes |= paths->items[i].mask;
    return lanes;
}

static Crowds find_crowds(const Block *block)
{
    const ExecBlock *exec = tool_block(block->context)->scheduler;
    Crowds crowds = {0};
    for (uint32_t i = 0; i < exec->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        uint32_t polling = exec->warps[i].alive & ~lanes_of(&exec->warps[i].at_barrier) &
                           ~lanes_of(&exec->warps[i].at_warp_sync);
        if (polling)
            add_crowd(&crowds, "for a value that nothing will write",
                      warp->poll_site ? warp->poll_site : warp->site, i, polling);
    }
    for (Crowd *crowd = crowds.items; crowd < crowds.items + crowds.count; crowd++)
        crowd->mbarrier = mbarrier_awaited(block, crowd->first_thread / WARP_SIZE);
    for (uint32_t i = 0; i < exec->warp_count; i++) {
        add_waiting(&crowds, exec, i, &exec->warps[i].at_barrier,
                    "at a barrier that others never reach");
        add_waiting(&crowds, exec, i, &exec->warps[i].at_warp_sync, "for lanes that never come");
    }
    return crowds;
}

static const char *describe_wait(const Block *block, Draft *draft, const Crowd *crowd)
{
    return crowd->mbarrier ? mbarrier_describe_wait(block, draft, crowd->mbarrier) : crowd->doing;
}

static void report_deadlock(const Block *block)
{
    Crowds crowds = find_crowds(block);
    const Crowd *first = crowds.items;
    Topic topic = block_topic(block, CHECK_DEADLOCK);
    topic.place = block_place(block, first->site);
    Draft draft;
    if (!crowds.count || !finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "the kernel cannot finish: here %s of a block %s %s",
                draft_amount(&draft, first->threads, "thread"),
                first->threads == 1 ? "waits" : "wait", describe_wait(block, &draft, first));
    finding_blame(&draft, block_culprit(block, first->first_thread));
    const char *help = "see that each flag is raised, each lock released and each barrier reached "
                       "on every path; blocks may wait for each other only in a cooperative launch";
    if (first->mbarrier)
        help = mbarrier_explain_stall(block, &draft, first->mbarrier);
    for (const Crowd *crowd = first + 1; crowd < first + crowds.count; crowd++) {
        finding_note(&draft, block_place(block, crowd->site), "and here %s, from thread %s on, %s",
                     draft_amount(&draft, crowd->threads, "thread"),
                     draft_dim(&draft, dim_at(block->launch->shape, crowd->first_thread)),
                     describe_wait(block, &draft, crowd));
        if (crowd->mbarrier && crowd->mbarrier != first->mbarrier)
            mbarrier_explain_stall(block, &draft, crowd->mbarrier);
    }

    Crowds others = {0};
    FOR_EACH_RUNNING_BLOCK (other, block->launch)
        for (uint32_t i = 0; other != block && i < other->warp_count; i++)
            if (other->warps[i].poll_site && other->warps[i].poll_site != first->site)
                add_crowd(&others, NULL, other->warps[i].poll_site, i, 1);
    for (size_t i = 0; i < others.count; i++)
        finding_note(&draft, block_place(block, others.items[i].site), "other blocks wait here");
    block_end_finding(block, &draft, help);
}

bool watchdog_report_deadlock(Launch *launch, CubinDim index, bool is_stuck)
{
    lock_acquire(&launch->lock);
    const Block *block = NULL;
    FOR_EACH_RUNNING_BLOCK (each, launch)
        if (memcmp(&each->context->block_index, &index, sizeof index) == 0)
            block = each;
    is_stuck |= block && mbarrier_has_stalled(block);
    if (block && is_stuck)
        report_deadlock(block);
    lock_release(&launch->lock);
    return is_stuck;
}

/* ---- The time limit ---- */

static void report_running(const Task *task, const Block *block)
{
    Draft draft;
    Topic topic = {CHECK_TIMEOUT, .place = block_place(block, block->context->site),
                   .order = task->order};
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "time ran out while kernel %s was running here", task->name);
    finding_blame(&draft, block_culprit(block, block_thread(block, 0)));
    block_end_finding(block, &draft,
                      "look for a loop that never ends, or raise --timeout: a checked kernel is "
                      "many times slower");
}

static void *await_deadline(void *unused)
{
    for (uint64_t now; (now = monotonic_ns()) < check_options.deadline_ns;)
        sleep_ns(check_options.deadline_ns - now);
    lock_acquire(&lock);
    for (const Task *task = running; task; task = task->next_running) {
        if (!task->launch)
            continue;
        lock_acquire(&task->launch->lock);
        FOR_EACH_RUNNING_BLOCK (block, task->launch) {
            report_running(task, block);
            break;
        }
    }
    findings_flush();
    _exit(TIMEOUT_STATUS);
    return unused;
}

void watchdog_start(void)
{
    if (check_options.deadline_ns && thread_start("heddle-timeout", await_deadline, NULL) != 0)
        check_give_up("start its timer");
}
