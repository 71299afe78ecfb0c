/* Ordering. A queue runs its operations one after another; the workers run the first operation of
 * every queue that is not waiting for another. */
#pragma once

#include "driver/cpu/core/context.h"

typedef struct Op Op;
typedef struct Queue Queue;

/* The right to run operations, and the scratch memory that goes with it. There is one for each
 * core; a worker holds it, or a host thread that would otherwise only wait. */
typedef struct WorkerToken {
    uint32_t index;
    struct BlockContext *block;
    struct WorkerToken *next;
} WorkerToken;

typedef enum OpStep {
    OP_MORE,    /* did a share, and there is more */
    OP_POLLING, /* did a share, which is waiting for something else to happen */
    OP_IDLE,    /* found nothing to do for now */
    OP_DRAINED, /* nothing is left to start: it is complete once every step has returned */
} OpStep;

typedef struct OpClass {
    /* Does a short share of the work. Unless the operation is `solo`, several threads may be here
     * at once. NULL for a mere marker, whose `finish` then runs under the scheduler's lock. */
    OpStep (*step)(Op *op, WorkerToken *token);
    /* Called once, after the last step and before anything that waits for it. May be NULL. */
    void (*finish)(Op *op);
    /* Asked now and then, under the scheduler's lock, while the operation runs. True doubles its
     * width, beyond the number of cores if need be. May be NULL. */
    bool (*is_stalled)(Op *op, uint64_t now_ns);
    bool runs_kernel;   /* needs stack, and its faults caught */
    bool calls_program; /* may block, so it runs on the callback thread, with no token */
} OpClass;

/* The moment when a queue has completed so many operations. A null queue is always reached. */
typedef struct Point {
    Queue *queue;
    uint64_t ticket;
} Point;

/* The first member of a block from malloc, which the queue frees. */
struct Op {
    const OpClass *class;
    bool solo;
    bool is_trivial;        /* certain to take less time than handing it to a worker would */
    _Atomic uint32_t width; /* how many threads are worth waking; a step may raise it */
    uint32_t full_width;    /* what that becomes if the operation lasts */
    void *note;             /* the tool's, if it is watching */
    uint64_t borrows;       /* a bit for each device where it may use another context's memory */

    /* The queue's own. */
    Point after;
    Queue *queue;
    Op *next, *next_ready;
    uint32_t visitors;
    bool listed, withheld, aged, neglected, begun, drained;
};

typedef enum QueueKind {
    QUEUE_INDEPENDENT,
    QUEUE_BLOCKING, /* waits for its group's legacy queue, which waits for it */
    QUEUE_LEGACY,
} QueueKind;

/* A lower priority number runs first. NULL if there is no memory. */
Queue *queue_create(QueueGroup *group, QueueKind kind, int priority);
/* What is queued still runs. */
void queue_release(Queue *queue);

/* Blocks while the queue is very long. `will_wait` promises a point_wait, which saves waking a
 * worker. Returns the point after the operation, good for as long as the queue is held. */
Point queue_push(Queue *queue, Op *op, bool will_wait);
/* Later operations wait for `point`. False if there is no memory. */
bool queue_await(Queue *queue, Point point);
/* Whether an operation pushed now would start at once. */
bool queue_is_idle(Queue *queue);
/* No thread takes up the operation of a queue that is held. */
void queue_hold(Queue *queue, bool is_held);
/* Between these two no operation takes a step, so nothing on the device touches memory. */
void workers_pause(void);
void workers_resume(void);
/* Waits for all that a new operation would wait for. */
void queue_wait(Queue *queue);
void queue_group_wait(QueueGroup *group);
/* Only as far as the last operation of each queue that borrows from one of `devices`. */
void queue_group_wait_for_borrowers(QueueGroup *group, uint64_t devices);

/* A point that is kept must hold its queue. */
Point point_retain(Point point);
void point_release(Point point);
bool point_reached(Point point);
void point_wait(Point point);
