/* What the files of this folder share. A parent is a kernel that may use its module's queue, and a
 * family is one launch of a parent with all its descendants. A module has one queue, so its
 * families run one at a time, in the order in which they were submitted. */
#pragma once

#include <pthread.h>

#include "base/vec.h"
#include "driver/table.h"
#include "heddle/device_queue.h"

/* The table beneath the layer. */
extern DriverTable nested_inner;

/* Returns from the calling function if a step fails. */
#define TRY(step)                  \
    do {                           \
        CUresult status_ = (step); \
        if (status_)               \
            return status_;        \
    } while (0)

/* Whether a call failed only because a kernel has faulted, or the process is ending. */
static inline bool nested_is_sticky(CUresult status, CUstream stream)
{
    return status == nested_inner.cuStreamQuery(stream);
}

typedef struct __heddle_queue SharedQueue;

typedef struct NestedKernel {
    CUfunction function;
    CUkernel in_library;      /* another handle for it, if its module is a library's */
    CUdeviceptr name_address; /* by which device code knows it; 0 if that never launches it */
    bool is_parent;
} NestedKernel;

/* Words in pinned memory, through which streams and the server signal each other. */
typedef struct Signals {
    _Atomic uint32_t gate_is_open;
    _Atomic uint32_t progress; /* on a GPU: odd while a request is running */
} Signals;

enum { MAX_WAIT_DEPTH = 64 };

/* A loaded module that has a queue. */
typedef struct NestedModule {
    struct NestedModule *next;
    uint64_t id;
    CUmodule handle;
    CUlibrary library; /* or NULL */
    CUcontext context;
    CUdevice device;
    bool in_primary_context;
    CUdeviceptr variable;  /* which holds the queue's address */
    bool kernels_wait;     /* in cudaDeviceSynchronize */
    NestedKernel *kernels; /* its parents and children, in the order of their name addresses */
    size_t kernel_count;

    /* Made for its first family. */
    SharedQueue *queue;
    Signals *signals;
    CUdeviceptr queue_address, signals_address;
    _Atomic(CUevent) last_family;
    CUstream streams[MAX_WAIT_DEPTH]; /* the first for all children but those of waiting grids */
    unsigned settings_seen;

    /* Between the gates and the server. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned threads;
    bool is_serving, is_closing;
    CUstream parent_stream; /* NULL in a graph */
    atomic_bool parent_has_ended;
    _Atomic uint32_t progress_wanted;
    atomic_bool is_submitting;
    _Atomic CUresult failure; /* sticky, as a kernel's fault is */
} NestedModule;

/* ---- survey.c ---- */

typedef struct SurveyedKernel {
    const char *name;
    bool is_parent;
} SurveyedKernel;

typedef struct Survey {
    Arena arena;
    bool has_queue;
    bool is_opaque; /* there is no PTX to read, so any kernel may be a parent */
    VEC(SurveyedKernel) kernels;
} Survey;

/* Finds which of an image's kernels are parents. The caller frees the arena. */
CUresult survey_image(const void *image, Survey *survey);

/* ---- modules.c ---- */

/* How many modules and libraries have a queue. In most programs none has. */
extern atomic_uint nested_image_count;

/* The module of a parent, or NULL for another kernel. A library's kernel is taken in the current
 * context. */
CUresult modules_find_parent(CUfunction function, NestedModule **found);
/* NULL once it is unloaded. */
NestedModule *modules_find(uint64_t id);
/* Waits for every family submitted so far. */
void modules_settle(void);
/* Why a family of the current context could not be served, if one could not. */
CUresult modules_failure(void);
void modules_wrap(DriverTable *table);

/* ---- queue.c ---- */

/* Makes the queue if there is none, and brings what it tells kernels up to date. */
CUresult queue_prepare(NestedModule *module);
/* A limit of a kernel or of a context may have changed. */
void queue_note_settings(void);
/* While none of the module's parents is running. */
void queue_empty(NestedModule *module);
void queue_free(NestedModule *module);

/* ---- family.c ---- */

/* On the server: runs all that the parent asks for, and returns once it has all finished. */
CUresult family_run(NestedModule *module);

/* ---- server.c ---- */

CUresult server_start(NestedModule *module);
void server_await_idle(NestedModule *module);
void server_stop(NestedModule *module);
/* The host functions around a parent. Only a module whose kernels wait needs the first. */
void server_parent_began(void *module);
void server_parent_ended(void *module);

/* ---- gate.c ---- */

/* Held from gate_enter until gate_leave. */
extern pthread_mutex_t gate_lock;

/* Whether CUDA_LAUNCH_BLOCKING asks that launches wait. */
bool launches_block(void);
/* Gets the module ready for families. */
CUresult gate_prepare(NestedModule *module);
/* What enters the stream between these two follows the module's earlier families. */
CUresult gate_enter(NestedModule *module, CUstream stream);
CUresult gate_leave(NestedModule *module, CUstream stream);
/* The operation before a parent, and the one after server_parent_ended. */
CUstreamBatchMemOpParams gate_admission(const NestedModule *module);
CUstreamBatchMemOpParams gate_wait(const NestedModule *module);
void gate_wrap_launches(DriverTable *table);

/* ---- graphs.c ---- */

bool graphs_has_gates(CUgraphExec exec);
void graphs_wrap(DriverTable *table);

/* ---- backlog.c ---- */

/* A stream, as any thread may name it. */
typedef struct StreamName {
    CUcontext context;
    CUstream handle;  /* never NULL */
    pthread_t thread; /* whose it is, if it is CU_STREAM_PER_THREAD */
    bool is_blocking;
} StreamName;

typedef enum JobKind {
    JOB_WORK,   /* launches `graph`, unless that is NULL, and then runs `family` if there is one */
    JOB_RECORD, /* of `event` */
    JOB_WAIT,   /* for `event` */
    JOB_GATES,  /* a graph with gates has been launched, and all other work awaits it */
} JobKind;

typedef struct Job {
    JobKind kind;
    StreamName stream;
    CUgraph graph; /* which the job owns */
    NestedModule *family;
    CUevent event;
    unsigned flags;
} Job;

/* Jobs run one at a time, and are numbered from 1. Each of these gives the number of the last
 * unfinished one that matches, or 0. */
uint64_t backlog_last(void);
uint64_t backlog_last_of_kind(JobKind kind);
/* Those that new work in the stream would follow. */
uint64_t backlog_last_before(const StreamName *stream);
uint64_t backlog_last_with(CUevent event, JobKind kind);

void backlog_await(uint64_t number);
CUresult backlog_add(Job job);
/* Why a job failed, if one has since the last call. */
CUresult backlog_take_failure(void);

/* ---- foreign.c ---- */

bool foreign_code_is_loaded(void);

/* ---- deferral.c ---- */

void deferral_wrap(DriverTable *table);
