#include <sched.h>
#include <stdlib.h>

#include "driver/cpu/sched/scheduler.h"

enum {
    QUEUE_LIMIT = 8192,    /* operations; it keeps memory flat when the host runs far ahead */
    WAIT_SPIN_NS = 200000, /* a few times what going to sleep and waking again costs */
};

static const OpClass wait_class = {0};

Point point_retain(Point point)
{
    if (point.queue)
        point.queue->references++;
    return point;
}

void point_release(Point point)
{
    if (!point.queue)
        return;
    sync_give(&point.queue->references);
    if (--point.queue->references == 0) {
        sync_take(&point.queue->references);
        free(point.queue);
    }
}

bool point_reached(Point point)
{
    if (!point.queue)
        return true;
    bool is_reached = point.queue->completed >= point.ticket;
    if (is_reached)
        sync_take(&point.queue->completed);
    return is_reached;
}

static Point end_of(Queue *queue)
{
    return (Point){queue, queue->submitted};
}

Queue *queue_create(QueueGroup *group, QueueKind kind, int priority)
{
    Queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (Queue){.references = 1,
                     .priority = priority,
                     .kind = kind,
                     .group = group,
                     .wake_ticket = FOREVER};
    if (kind == QUEUE_LEGACY) {
        scheduler_lock();
        group->legacy = queue;
        scheduler_unlock();
    }
    return queue;
}

/* Only queues with work are listed, so idle streams cost nothing. */
static void list_as_busy(Queue *queue)
{
    QueueGroup *group = queue->group;
    queue->busy_since = ++group->listings;
    queue->previous = NULL;
    queue->next = group->first_busy;
    if (queue->next)
        queue->next->previous = queue;
    group->first_busy = queue;
}

static void unlist(Queue *queue)
{
    *(queue->previous ? &queue->previous->next : &queue->group->first_busy) = queue->next;
    if (queue->next)
        queue->next->previous = queue->previous;
    queue->busy_since = 0;
}

static void free_if_spent(Queue *queue)
{
    if (!queue->released || queue->head)
        return;
    if (queue->group->legacy == queue)
        queue->group->legacy = NULL;
    point_release(end_of(queue));
}

void queue_release(Queue *queue)
{
    scheduler_lock();
    queue->released = true;
    free_if_spent(queue);
    scheduler_unlock();
}

static void advance(Queue *queue);

static void pop(Queue *queue)
{
    Op *op = queue->head;
    queue->head = op->next;
    sync_give(&queue->completed);
    if (++queue->completed >= queue->wake_ticket) {
        queue->wake_ticket = FOREVER;
        queue->wake_count++;
        futex_wake(&queue->wake_count, INT32_MAX);
    }
    point_release(op->after);
    free(op);

    Queue *waiter = queue->waiters;
    queue->waiters = NULL;
    for (Queue *next; waiter; waiter = next) {
        next = waiter->next_waiter;
        advance(waiter);
    }
}

/* Passes over markers until the head is offered, or must wait, or there is none. */
static void advance(Queue *queue)
{
    for (Op *op; (op = queue->head); pop(queue)) {
        if (!point_reached(op->after)) {
            queue->next_waiter = op->after.queue->waiters;
            op->after.queue->waiters = queue;
            return;
        }
        if (op->class->step) {
            workers_offer(op);
            return;
        }
        if (op->class->finish)
            op->class->finish(op);
    }
    unlist(queue);
    free_if_spent(queue);
}

void queue_complete(Op *op)
{
    Queue *queue = op->queue;
    pop(queue);
    advance(queue);
}

static void append(Queue *queue, Op *op)
{
    op->queue = queue;
    queue->submitted++;
    *(queue->head ? &queue->tail->next : &queue->head) = op;
    queue->tail = op;
    if (queue->head != op)
        return;
    list_as_busy(queue);
    advance(queue);
}

static bool append_wait(Queue *queue, Point point)
{
    if (point.queue == queue || point_reached(point))
        return true;
    Op *op = malloc(sizeof *op);
    if (!op)
        return false;
    *op = (Op){.class = &wait_class, .after = point_retain(point)};
    append(queue, op);
    return true;
}

static bool await_once(Queue *queue, Queue *other, uint64_t *awaited)
{
    if (*awaited < other->submitted && !append_wait(queue, end_of(other)))
        return false;
    *awaited = other->submitted;
    return true;
}

static bool append_implicit_waits(Queue *queue)
{
    Queue *legacy = queue->group->legacy;
    if (queue->kind == QUEUE_BLOCKING && legacy)
        return await_once(queue, legacy, &queue->awaited_legacy);
    for (Queue *other = queue == legacy ? queue->group->first_busy : NULL; other;
         other = other->next)
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a queue in the group holds itself
        if (other->kind == QUEUE_BLOCKING && !await_once(queue, other, &other->awaited_by_legacy))
            return false;
    return true;
}

/* Takes the lock and puts the queue's end after all that it implicitly follows. With no memory for
 * that, it waits here instead. */
static void lock_in_order(Queue *queue)
{
    for (scheduler_lock(); !append_implicit_waits(queue); scheduler_lock()) {
        scheduler_unlock();
        queue_group_wait(queue->group);
    }
}

Point queue_push(Queue *queue, Op *op, bool will_wait)
{
    bool is_trivial = op->is_trivial; /* a marker may be gone once it is appended */
    lock_in_order(queue);
    append(queue, op);
    Point end = end_of(queue);
    if (is_trivial && queue->head == op && op->listed)
        workers_assist(op);
    if (!will_wait)
        workers_recruit();
    bool must_run_it = workers_are_missing();
    bool too_long = end.ticket - queue->completed > QUEUE_LIMIT;
    scheduler_unlock();
    if ((must_run_it || too_long) && !in_host_function)
        point_wait((Point){queue, must_run_it ? end.ticket : end.ticket - QUEUE_LIMIT / 2});
    return end;
}

bool queue_await(Queue *queue, Point point)
{
    lock_in_order(queue);
    bool appended = append_wait(queue, point);
    scheduler_unlock();
    return appended;
}

bool queue_is_idle(Queue *queue)
{
    scheduler_lock();
    bool idle = !queue->head;
    for (Queue *other = queue->kind == QUEUE_LEGACY ? queue->group->first_busy : NULL; other;
         other = other->next)
        idle &= other->kind != QUEUE_BLOCKING;
    scheduler_unlock();
    return idle;
}

/* The operation that holds a point up. */
static Op *obstacle(Point point)
{
    Op *op = point.queue->head;
    while (!point_reached(op->after))
        op = op->after.queue->head;
    return op;
}

/* Returns whether the queue completed anything. */
static bool spin_for_progress(const Queue *queue, uint64_t completed)
{
    uint64_t deadline = monotonic_ns() + WAIT_SPIN_NS;
    for (unsigned spins = 1; queue->completed == completed; spins++) {
        cpu_relax();
        if (spins % 256 != 0)
            continue;
        if (monotonic_ns() > deadline)
            return false;
        sched_yield();
    }
    return true;
}

static void sleep_until(Point point)
{
    Queue *queue = point.queue;
    uint32_t seen = queue->wake_count;
    queue->wake_ticket = min_u64(queue->wake_ticket, point.ticket);
    scheduler_unlock();
    futex_wait(&queue->wake_count, seen, FOREVER);
    scheduler_lock();
}

/* A waiting thread lends a hand first, spins next, and sleeps last. */
static void wait_locked(Point point)
{
    if (point_reached(point))
        return;
    point_retain(point);
    for (bool spin = true; !point_reached(point);) {
        if (workers_assist(obstacle(point)) || point_reached(point))
            continue;
        workers_recruit();
        if (workers_are_missing())
            continue;
        if (spin && workers_leave_a_core()) {
            uint64_t completed = point.queue->completed;
            scheduler_unlock();
            spin = spin_for_progress(point.queue, completed);
            scheduler_lock();
        } else {
            sleep_until(point);
        }
    }
    workers_recruit(); /* for what this thread uncovered and now leaves behind */
    point_release(point);
}

void point_wait(Point point)
{
    if (point_reached(point))
        return;
    scheduler_lock();
    wait_locked(point);
    scheduler_unlock();
}

void queue_wait(Queue *queue)
{
    if (queue->kind == QUEUE_LEGACY)
        lock_in_order(queue);
    else
        scheduler_lock();
    wait_locked(end_of(queue));
    scheduler_unlock();
}

static Point after_last_borrower(Queue *queue, uint64_t devices)
{
    Point point = {queue, 0};
    uint64_t ticket = queue->completed + 1;
    for (const Op *op = queue->head; op; op = op->next, ticket++)
        if (op->borrows & devices)
            point.ticket = ticket;
    return point;
}

/* The list is in descending order of `busy_since`. */
static Queue *next_busy(const QueueGroup *group, const Queue *last, uint64_t last_since)
{
    Queue *queue = last->busy_since == last_since ? last->next : group->first_busy;
    while (queue && queue->busy_since >= last_since)
        queue = queue->next;
    return queue;
}

/* Other threads may go on adding work, so each queue is waited for once, as it stands when the walk
 * reaches it. One that has been idle since the walk began has nothing left from before. With no
 * devices, it waits for everything. */
static void wait_for_each(QueueGroup *group, uint64_t devices)
{
    scheduler_lock();
    for (Queue *queue = group->first_busy; queue;) {
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a queue in the group holds itself
        Point end = point_retain(devices ? after_last_borrower(queue, devices) : end_of(queue));
        uint64_t since = queue->busy_since;
        wait_locked(end);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): `end` holds the queue
        queue = next_busy(group, queue, since);
        point_release(end);
    }
    scheduler_unlock();
}

void queue_group_wait(QueueGroup *group)
{
    wait_for_each(group, 0);
}

void queue_group_wait_for_borrowers(QueueGroup *group, uint64_t devices)
{
    wait_for_each(group, devices);
}
