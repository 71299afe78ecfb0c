/* Between queue.c, which decides what may run, and workers.c, which decides who runs it. One lock
 * guards both; all that follows needs it held. */
#pragma once

#include "driver/cpu/sched/queue.h"

struct Queue {
    Op *head, *tail;
    uint64_t submitted;
    _Atomic uint64_t completed;
    _Atomic uint32_t references;
    int priority;
    QueueKind kind;
    bool released, is_held;
    QueueGroup *group;
    Queue *previous, *next; /* among the group's busy queues */
    uint64_t busy_since;    /* the group's count of listings at that time; 0 while it is idle */

    /* What the implicit waits between this queue and the legacy one already cover. */
    uint64_t awaited_legacy, awaited_by_legacy;

    Queue *waiters, *next_waiter; /* queues whose head waits for this one */
    uint64_t wake_ticket;         /* the earliest that a sleeping host thread wants */
    _Atomic uint32_t wake_count;
};

void scheduler_lock(void);
void scheduler_unlock(void);

/* The operation has nothing left to wait for. */
void workers_offer(Op *op);
/* Wakes or starts as many workers as the operations on offer deserve. */
void workers_recruit(void);
/* Runs an operation on the calling host thread, if that is possible and useful, releasing the lock
 * meanwhile. Returns whether it did, and is worth asking again. */
bool workers_assist(Op *op);
/* Whether a waiting thread can spin without taking a core from a worker. */
bool workers_leave_a_core(void);
/* Whether the system has refused even one thread, so that only waiting runs anything. */
bool workers_are_missing(void);

/* Retires and frees the head of its queue, and offers whatever was waiting for that. */
void queue_complete(Op *op);
