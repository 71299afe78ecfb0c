/* Who runs the operations that are ready.
 *
 * There is a token for each core, and whoever runs an operation holds one: a worker thread, or a
 * host thread that is waiting for that operation anyway. So a small launch that is waited for never
 * leaves its thread, and a large one keeps every core busy and no more. Threads with a token go
 * round the ready operations, a short step at a time. Where all tokens are stuck in long steps
 * while another operation has had no turn, a watchdog adds a token; it also widens an operation
 * that was expected to be brief. */
#include <sched.h>
#include <string.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/core/usage.h"
#include "driver/cpu/sched/scheduler.h"
#include "driver/cpu/sched/signals.h"
#include "driver/report.h"
#include "driver/tool.h"

enum {
    IDLE_SPIN_NS = 200000,
    POLL_NS = 700, /* between an idle worker's looks, each of which takes a line from the host */
    NAP_NS = 50000,
    WATCHDOG_NS = 2000000,
    SHUFFLE_DELAY_NS = 1000000,
    POLLS_PER_YIELD = 64,
    MOST_EXTRA_TOKENS = 1024,
    FAIR_TURN = 8, /* one pick in so many ignores priorities */
};

typedef struct OpList {
    Op *first, *last;
} OpList;

static struct {
    _Alignas(64) Lock lock;
    OpList ready;
    WorkerToken *free_tokens;
    unsigned running, extra_tokens, tokens_made;
    unsigned threads, spinning, sleeping, waking, wakes_owed;
    unsigned called; /* spinning workers for whom there is a call, taken or not */
    unsigned picks, offers;
    bool refused; /* the system will give no more threads */

    _Atomic uint32_t wakeups;
    bool watchdog_exists, watchdog_wanted, callback_thread_exists;
    _Atomic uint32_t watchdog_armed, callbacks_offered;
    OpList callbacks;

    /* Read without the lock. */
    _Alignas(64) _Atomic unsigned ready_count;
    _Atomic unsigned pauses;
    _Alignas(64) _Atomic unsigned calls; /* a spinning worker takes one before it takes the lock */
    unsigned held;                       /* queues, each for a host thread that serves its kernel */
} pool;

static unsigned free_token_count(void)
{
    unsigned tokens = pool.pauses ? 0 : settings.workers + pool.extra_tokens;
    return tokens - min_u32(tokens, pool.running);
}

void scheduler_lock(void)
{
    lock_acquire(&pool.lock);
}

void scheduler_unlock(void)
{
    unsigned wakes = pool.wakes_owed;
    pool.wakes_owed = 0;
    lock_release(&pool.lock);
    if (wakes)
        futex_wake(&pool.wakeups, (int)wakes);
}

static void list_append(OpList *list, Op *op)
{
    op->next_ready = NULL;
    *(list->first ? &list->last->next_ready : &list->first) = op;
    list->last = op;
}

static void list_remove(OpList *list, Op *op)
{
    Op *before = NULL;
    for (Op *at = list->first; at != op; at = at->next_ready)
        before = at;
    *(before ? &before->next_ready : &list->first) = op->next_ready;
    if (list->last == op)
        list->last = before;
}

/* For counters that change only under the lock. */
static void count(_Atomic unsigned *counter, int change)
{
    unsigned value = atomic_load_explicit(counter, memory_order_relaxed) + (unsigned)change;
    atomic_store_explicit(counter, value, memory_order_relaxed);
}

static void set_listed(Op *op, bool listed)
{
    op->withheld = listed && op->queue->is_held;
    listed &= !op->withheld;
    if (op->listed == listed)
        return;
    op->listed = listed;
    count(&pool.ready_count, listed ? 1 : -1);
    if (listed)
        list_append(&pool.ready, op);
    else
        list_remove(&pool.ready, op);
}

/* How many more threads it wants. */
static uint32_t vacancies(const Op *op)
{
    uint32_t width = max_u32(op->width, 1);
    return width - min_u32(width, op->visitors);
}

static Op *first_vacant(Op *op)
{
    while (op && !vacancies(op))
        op = op->next_ready;
    return op;
}

/* NULL if there is no work, or no token to do it in. */
static Op *pick(void)
{
    Op *best = free_token_count() ? first_vacant(pool.ready.first) : NULL;
    if (settings.shuffle) {
        uint64_t seen = 1;
        for (Op *op = best; op; op = first_vacant(op->next_ready), seen++)
            if (seen > 1 && schedule_random() % seen == 0)
                best = op;
    } else if (best && ++pool.picks % FAIR_TURN != 0) {
        for (Op *op = best; op && !best->neglected; op = first_vacant(op->next_ready))
            if (op->queue->priority < best->queue->priority || op->neglected)
                best = op;
    }
    return best;
}

static WorkerToken *take_token(void)
{
    if (free_token_count() == 0)
        return NULL;
    WorkerToken *token = pool.free_tokens;
    if (token)
        pool.free_tokens = token->next;
    else if ((token = calloc(1, sizeof *token)))
        token->index = pool.tokens_made++ % settings.workers;
    if (token)
        atomic_store_explicit(&usage->busy_workers, ++pool.running, memory_order_relaxed);
    return token;
}

static void give_up_token(WorkerToken *token)
{
    token->next = pool.free_tokens;
    pool.free_tokens = token;
    atomic_store_explicit(&usage->busy_workers, --pool.running, memory_order_relaxed);
    if (!pool.ready.first)
        pool.extra_tokens =
            min_u32(pool.extra_tokens, pool.running - min_u32(pool.running, settings.workers));
}

static void begin(Op *op)
{
    if (!op->begun && op->note && cpu_tool.began)
        cpu_tool.began(op->note);
    op->begun = true;
}

/* Without the lock. */
static void finish(Op *op)
{
    if (op->class->finish)
        op->class->finish(op);
    if (op->note && cpu_tool.ended)
        cpu_tool.ended(op->note);
}

/* Without the lock. Steps for as long as no other operation wants a turn. */
static OpStep take_steps(Op *op, WorkerToken *token, uint32_t width)
{
    for (;;) {
        OpStep step = op->class->step(op, token);
        if (step != OP_MORE || pool.ready_count > !op->solo || op->width < width || pool.pauses)
            return step;
        if (op->width > width) {
            width = op->width;
            scheduler_lock();
            workers_recruit();
            scheduler_unlock();
        }
    }
}

static OpStep visit(Op *op, WorkerToken *token)
{
    set_listed(op, false);
    set_listed(op, !op->solo); /* at the back */
    op->visitors++;
    op->neglected = false;
    begin(op);
    uint32_t width = op->width;
    workers_recruit();
    scheduler_unlock();

    OpStep step = take_steps(op, token, width);
    bool finished = op->solo && step == OP_DRAINED;
    if (finished)
        finish(op);

    scheduler_lock();
    op->visitors--;
    op->drained |= step == OP_DRAINED;
    set_listed(op, !op->drained);
    if (op->drained && op->visitors == 0) {
        if (!finished) {
            scheduler_unlock();
            finish(op);
            scheduler_lock();
        }
        queue_complete(op);
    }
    give_up_token(token);
    return step;
}

static bool take_call(void)
{
    unsigned calls = atomic_load_explicit(&pool.calls, memory_order_relaxed);
    while (calls && !atomic_compare_exchange_weak(&pool.calls, &calls, calls - 1))
        continue;
    return calls != 0;
}

/* Without the lock. Returns whether it was called before the deadline. */
static bool spin_for_call(uint64_t deadline)
{
    uint64_t now = monotonic_ns();
    for (unsigned looks = 1; now < deadline; looks++) {
        for (uint64_t next = now + POLL_NS; (now = monotonic_ns()) < next;)
            cpu_relax();
        if (take_call())
            return true;
        if (looks % 16 == 0)
            sched_yield();
    }
    return false;
}

static void sleep_until_recruited(void)
{
    pool.sleeping++;
    do {
        scheduler_unlock();
        futex_wait(&pool.wakeups, 0, FOREVER);
        scheduler_lock();
    } while (pool.wakeups == 0);
    pool.wakeups--;
    pool.waking--;
}

static void unlocked_pause(uint64_t ns)
{
    scheduler_unlock();
    if (ns)
        sleep_ns(ns);
    else
        sched_yield();
    scheduler_lock();
}

/* A worker stays awake for a while after it has shared an operation. Operations that need no
 * sharing keep only one awake, whoever runs them. */
typedef struct Wakefulness {
    uint64_t until_ns;
    unsigned offers_seen;
    bool has_shared;
} Wakefulness;

static void idle(Wakefulness *awake)
{
    uint64_t now = monotonic_ns();
    if (awake->has_shared || (pool.spinning == 0 && pool.offers != awake->offers_seen))
        awake->until_ns = now + IDLE_SPIN_NS;
    awake->has_shared = false;
    awake->offers_seen = pool.offers;
    /* One core is left to the host, which is about to make the next launch. */
    if (now >= awake->until_ns || pool.spinning + 1 >= settings.cores ||
        pool.spinning >= settings.workers || settings.shuffle) {
        sleep_until_recruited();
        return;
    }
    pool.spinning++;
    scheduler_unlock();
    bool was_called = spin_for_call(awake->until_ns);
    scheduler_lock();
    pool.called -= was_called;
    pool.spinning--;
}

static void *run_worker(void *unused)
{
    Wakefulness awake = {0};
    float_mode_reset();
    scheduler_lock();
    pool.waking--;
    for (unsigned fruitless = 0, polls = 0, rested = 1;;) {
        /* Work piles up meanwhile, so that there is an order to shuffle. */
        if (settings.shuffle && rested)
            unlocked_pause(1 + schedule_random() % SHUFFLE_DELAY_NS);
        Op *op = pick();
        WorkerToken *token = op ? take_token() : NULL;
        rested = !token;
        if (!token) {
            idle(&awake);
            continue;
        }
        awake.has_shared |= op->width > 1 || pool.running > 1;
        OpStep step = visit(op, token);
        fruitless = step == OP_IDLE ? fruitless + 1 : 0;
        /* What polls may await a thread that has no core; but on a busy machine a yield is dear. */
        bool is_crowded = pool.running >= settings.cores || settings.cores == 1 || pool.held;
        if (step == OP_IDLE ||
            (step == OP_POLLING && (is_crowded || ++polls % POLLS_PER_YIELD == 0)))
            unlocked_pause(fruitless > 1000 ? NAP_NS : 0);
    }
    return unused;
}

static bool start_thread(const char *name, void *(*run)(void *))
{
    int error = pool.refused ? -1 : thread_start(name, run, NULL);
    if (error > 0)
        driver_say("cannot start another thread (%s), so %s; a limit on processes (ulimit -u) or "
                   "on address space (ulimit -v) is the usual cause",
                   strerror(error),
                   pool.threads ? "kernels run on fewer cores" : "each launch runs at once");
    pool.refused = error != 0;
    return error == 0;
}

static void widen_if_stalled(Op *op)
{
    if (!op->class->is_stalled || pool.extra_tokens >= MOST_EXTRA_TOKENS || !op->visitors ||
        !op->class->is_stalled(op, monotonic_ns()))
        return;
    op->width = 2 * op->visitors;
    pool.extra_tokens += op->visitors;
}

static void *run_watchdog(void *unused)
{
    for (;;) {
        futex_wait(&pool.watchdog_armed, 0, FOREVER);
        sleep_ns(WATCHDOG_NS);
        scheduler_lock();
        for (Op *op = pool.ready.first; op; op = op->next_ready) {
            if (op->neglected && free_token_count() == 0 && !pool.pauses)
                pool.extra_tokens++;
            op->neglected = op->visitors == 0;
            if (op->aged && op->width < op->full_width)
                op->width = op->full_width;
            op->aged = true;
            widen_if_stalled(op);
        }
        pool.watchdog_armed = pool.watchdog_wanted;
        pool.watchdog_wanted = false;
        workers_recruit();
        scheduler_unlock();
    }
    return unused;
}

static void arm_watchdog(void)
{
    pool.watchdog_wanted = true;
    if (pool.watchdog_armed)
        return;
    pool.watchdog_armed = 1;
    if (pool.watchdog_exists)
        futex_wake(&pool.watchdog_armed, 1);
    else
        pool.watchdog_exists = start_thread("heddle-watchdog", run_watchdog);
}

static bool add_worker(void)
{
    if (pool.sleeping > 0) {
        pool.sleeping--;
        pool.wakeups++;
        pool.wakes_owed++;
    } else if (pool.threads < settings.workers + pool.extra_tokens &&
               start_thread("heddle-worker", run_worker)) {
        pool.threads++;
    } else {
        return false;
    }
    pool.waking++;
    return true;
}

void workers_recruit(void)
{
    unsigned wanted = 0, unvisited = 0, tokens = free_token_count();
    bool may_widen = false;
    for (const Op *op = pool.ready.first; op && unvisited <= tokens; op = op->next_ready) {
        wanted += vacancies(op);
        unvisited += op->visitors == 0;
        may_widen |= op->width < op->full_width || op->class->is_stalled;
    }
    wanted = min_u32(wanted, tokens);
    unsigned to_call = min_u32(wanted, pool.spinning);
    if (pool.called < to_call) {
        pool.calls += to_call - pool.called;
        pool.called = to_call;
    }
    while (pool.called > to_call && take_call())
        pool.called--;
    while (pool.spinning + pool.waking < wanted && add_worker())
        continue;
    if (unvisited > tokens || may_widen)
        arm_watchdog();
}

/* Host functions run one at a time on a thread of their own, as they do with a GPU. */
static void *run_callbacks(void *unused)
{
    in_host_function = true;
    for (scheduler_lock();; scheduler_lock()) {
        Op *op = pool.callbacks.first;
        uint32_t offered = pool.callbacks_offered;
        if (op) {
            list_remove(&pool.callbacks, op);
            begin(op);
            scheduler_unlock();
            op->class->step(op, NULL);
            finish(op);
            scheduler_lock();
            queue_complete(op);
            workers_recruit();
        }
        scheduler_unlock();
        if (!op)
            futex_wait(&pool.callbacks_offered, offered, FOREVER);
    }
    return unused;
}

void workers_offer(Op *op)
{
    if (op->class->calls_program && !pool.callback_thread_exists)
        pool.callback_thread_exists = start_thread("heddle-callback", run_callbacks);
    if (op->class->calls_program && pool.callback_thread_exists) {
        list_append(&pool.callbacks, op);
        pool.callbacks_offered++;
        futex_wake(&pool.callbacks_offered, 1);
    } else {
        pool.offers++;
        set_listed(op, true);
    }
}

void queue_hold(Queue *queue, bool is_held)
{
    scheduler_lock();
    pool.held += is_held - queue->is_held;
    queue->is_held = is_held;
    Op *op = queue->head;
    if (op && (op->listed || op->withheld))
        set_listed(op, true);
    workers_recruit();
    scheduler_unlock();
}

void workers_pause(void)
{
    scheduler_lock();
    pool.pauses++;
    while (pool.running)
        unlocked_pause(NAP_NS);
    scheduler_unlock();
}

void workers_resume(void)
{
    scheduler_lock();
    pool.pauses--;
    workers_recruit();
    scheduler_unlock();
}

bool workers_are_missing(void)
{
    return pool.refused && pool.threads == 0;
}

bool workers_leave_a_core(void)
{
    return pool.running + pool.waking < settings.cores;
}

bool workers_assist(Op *op)
{
    if (workers_are_missing()) {
        if (!op->listed)
            unlocked_pause(NAP_NS);
        op = pool.ready.first;
    } else if (!op->listed || settings.shuffle || (op->class->runs_kernel && !signals_can_host())) {
        return false;
    }
    WorkerToken *token = op ? take_token() : NULL;
    if (!token)
        return false;
    FloatMode mode = float_mode_reset();
    OpStep step = visit(op, token);
    float_mode_restore(mode);
    return step == OP_MORE || step == OP_DRAINED;
}
