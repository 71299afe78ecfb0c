#include "libs/nccl/job.h"

#include <pthread.h>
#include <unistd.h>

#include "libs/nccl/rendezvous.h"

/* What a peer sent just before its end may still be on its way when we learn of that end. */
static const uint64_t LAST_WORDS_NS = 200000000;
enum { PARTING_SECONDS = 10 };

typedef struct Member {
    bool is_remote;
    uint64_t process;
    _Atomic uint64_t lost_ns, pings_answered;
    _Atomic bool has_pinged; /* its process has, so it has joined */
} Member;

struct Job {
    Job *next;
    unsigned references; /* guarded by registry_lock */
    pid_t pid;           /* a child of fork has no part in its parent's jobs */
    Secret secret;
    uint64_t process;

    pthread_mutex_t joining; /* guards the making of the engine and of its connections */
    Engine *engine;
    bool has_tried, is_connected;
    ncclResult_t connection; /* the outcome of trying */
    int spokesman;           /* a member in this process, to whom pings are answered */
    _Atomic uint64_t pings;

    Lock lock;
    Mailbox *mailboxes;
    int size;
    Member members[];
};

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static Job *registry;

Job *job_new_local(int size)
{
    Job *job = calloc(1, sizeof *job + size * sizeof(Member));
    if (!job)
        return NULL;
    job->references = 1;
    job->pid = getpid();
    job->size = size;
    pthread_mutex_init(&job->joining, NULL);
    return job;
}

Job *job_retain(Job *job)
{
    pthread_mutex_lock(&registry_lock);
    job->references++;
    pthread_mutex_unlock(&registry_lock);
    return job;
}

Mailbox *job_mailbox(Job *job, uint64_t communicator, uint32_t rank, uint32_t size)
{
    lock_acquire(&job->lock);
    Mailbox *mailbox = job->mailboxes;
    while (mailbox && (mailbox->communicator != communicator || mailbox->rank != rank))
        mailbox = mailbox->next;
    if (!mailbox && (mailbox = mailbox_new(communicator, rank, size))) {
        mailbox->next = job->mailboxes;
        job->mailboxes = mailbox;
    }
    lock_release(&job->lock);
    return mailbox;
}

static void deliver(Job *job, Message *message)
{
    const Envelope *envelope = &message->envelope;
    bool is_sound = envelope->to < envelope->size && envelope->size <= (uint32_t)job->size;
    Mailbox *mailbox =
        is_sound ? job_mailbox(job, envelope->communicator, envelope->to, envelope->size) : NULL;
    if (mailbox)
        mailbox_deliver(mailbox, message);
    else
        free(message);
}

void job_send(Job *job, int member, Message *message)
{
    if (!job->members[member].is_remote) {
        deliver(job, message);
        return;
    }
    if (message->unsent)
        ++*message->unsent;
    engine_send(job->engine, member, message);
}

static void receive(void *context, Message *message)
{
    Job *job = context;
    Envelope envelope = message->envelope;
    bool has_remote_sender =
        envelope.from < (uint32_t)job->size && job->members[envelope.from].is_remote;
    if (envelope.kind < MESSAGE_PING) {
        deliver(job, message);
    } else if (envelope.kind == MESSAGE_PING && has_remote_sender) {
        for (int i = 0; i < job->size; i++)
            if (job->members[i].process == job->members[envelope.from].process)
                job->members[i].has_pinged = true;
        message->envelope =
            (Envelope){.kind = MESSAGE_PONG, .amount = envelope.amount, .from = envelope.to};
        engine_send(job->engine, (int)envelope.from, message);
    } else {
        if (has_remote_sender)
            job->members[envelope.from].pings_answered = envelope.amount;
        free(message);
    }
}

static void lose(void *context, int member)
{
    ((Job *)context)->members[member].lost_ns = monotonic_ns();
}

bool job_has_lost(const Job *job, int member)
{
    uint64_t lost_ns = job->members[member].lost_ns;
    return lost_ns && monotonic_ns() - lost_ns > LAST_WORDS_NS;
}

/* Waits until every other process has received all that this one has sent. Returns a member of whom
 * nothing has been heard, or -1. */
static int ping_all(Job *job, unsigned seconds)
{
    uint64_t ping = ++job->pings, deadline = monotonic_ns() + seconds * 1000000000ULL;
    for (int i = 0; i < job->size; i++) {
        Envelope envelope = {.kind = MESSAGE_PING, .amount = ping, .from = job->spokesman, .to = i};
        Message *message = job->members[i].is_remote ? message_new(envelope, 0) : NULL;
        if (message)
            engine_send(job->engine, i, message);
    }
    int silent = -1;
    for (int i = 0; i < job->size; i++) {
        const Member *member = &job->members[i];
        while (member->is_remote && member->pings_answered < ping && !member->lost_ns &&
               monotonic_ns() < deadline)
            sleep_ns(200000);
        /* A process with little to do may have joined and left again before our ping came. */
        if (member->is_remote && member->pings_answered < ping && !member->has_pinged)
            silent = i;
    }
    return silent;
}

static void close_engine(Job *job)
{
    if (!job->engine || job->pid != getpid())
        return;
    if (job->is_connected)
        ping_all(job, PARTING_SECONDS);
    engine_close(job->engine);
}

void job_release(Job *job)
{
    pthread_mutex_lock(&registry_lock);
    bool is_last = --job->references == 0;
    for (Job **link = &registry; is_last && *link; link = &(*link)->next) {
        if (*link == job) {
            *link = job->next;
            break;
        }
    }
    pthread_mutex_unlock(&registry_lock);
    if (!is_last)
        return;
    close_engine(job);
    for (Mailbox *mailbox = job->mailboxes, *next; mailbox; mailbox = next) {
        next = mailbox->next;
        mailbox_close(mailbox);
        free(mailbox);
    }
    pthread_mutex_destroy(&job->joining);
    free(job);
}

/* A process may exit without destroying its communicators. Its peers still need what it sent, and
 * the engine's thread must be out of UCX before that library is torn down. */
static void part_at_exit(void)
{
    pthread_mutex_lock(&registry_lock);
    for (Job *job = registry; job; job = job->next) {
        if (job->is_connected && job->pid == getpid()) {
            ping_all(job, PARTING_SECONDS);
            engine_stop(job->engine);
        }
    }
    pthread_mutex_unlock(&registry_lock);
}

static void watch_for_exit(void)
{
    atexit(part_at_exit);
}

static Job *find_or_add(const JobId *id, int size, uint64_t process)
{
    pthread_mutex_lock(&registry_lock);
    Job *job = registry;
    while (job &&
           !(secret_equals(&job->secret, &id->secret) && job->size == size && job->pid == getpid()))
        job = job->next;
    if (job) {
        job->references++;
    } else if ((job = job_new_local(size))) {
        job->secret = id->secret;
        job->process = process;
        job->next = registry;
        registry = job;
    }
    pthread_mutex_unlock(&registry_lock);
    return job;
}

/* Each process has devices of its own, but within one a GPU refuses two ranks on a device. */
static ncclResult_t check_devices(const Job *job, const Record *records)
{
    for (int a = 0; a < job->size; a++)
        for (int b = 0; b < a; b++)
            if (records[a].process == records[b].process && records[a].device == records[b].device)
                return FAIL(ncclInvalidUsage,
                            "ranks %d and %d both use device %d; call cudaSetDevice first, and set "
                            "HEDDLE_CPU_DEVICES to get more devices",
                            b, a, records[a].device);
    return ncclSuccess;
}

static ncclResult_t open_engine(Job *job, const Record *records, const char *interface,
                                Entry *entry)
{
    bool has_remote = false;
    for (int i = 0; i < job->size; i++)
        has_remote |= records[i].process != job->process;
    ncclResult_t result = ncclSuccess;
    pthread_mutex_lock(&job->joining);
    if (has_remote && !job->engine)
        result = engine_open(&job->engine, interface, job->size,
                             (EngineClient){receive, lose, job, job->secret});
    if (job->engine)
        entry->record.address = *engine_address(job->engine);
    pthread_mutex_unlock(&job->joining);
    return result;
}

static ncclResult_t connect_all(Job *job, const Record *records, int member)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ncclResult_t result = ncclSuccess;
    job->spokesman = member;
    for (int i = 0; !result && i < job->size; i++) {
        job->members[i].process = records[i].process;
        job->members[i].is_remote = records[i].process != job->process;
        if (job->members[i].is_remote)
            result = engine_connect(job->engine, i, &records[i].address);
    }
    if (result || (result = engine_start(job->engine)))
        return result;
    job->is_connected = true;
    pthread_once(&once, watch_for_exit);
    int silent = ping_all(job, join_timeout());
    return silent < 0 ? ncclSuccess
                      : FAIL(ncclRemoteError, "rank %d cannot join: rank %d does not answer",
                             member, silent);
}

/* The first member in this process connects for all of them. */
static ncclResult_t connect_once(Job *job, const Record *records, int member)
{
    pthread_mutex_lock(&job->joining);
    if (job->engine && !job->has_tried) {
        job->has_tried = true;
        job->connection = connect_all(job, records, member);
    }
    ncclResult_t result = job->connection;
    pthread_mutex_unlock(&job->joining);
    return result;
}

static ncclResult_t meet(Job *job, const JobId *id, int member, int device, Record *records)
{
    int socket;
    char interface[IF_NAMESIZE];
    ncclResult_t result = rendezvous_connect(id, &socket, interface);
    if (result)
        return result;
    Entry entry = {id->secret, job->size, member, {job->process, .device = device}};
    result = rendezvous_exchange(socket, &entry, records);
    result = result ? result : check_devices(job, records);
    result = result ? result : open_engine(job, records, interface, &entry);
    result = result ? result : rendezvous_exchange(socket, &entry, records);
    close(socket);
    return result ? result : connect_once(job, records, member);
}

ncclResult_t job_join(const JobId *id, int size, int member, int device, Job **joined)
{
    uint64_t process;
    ncclResult_t result = random_fill(&process, sizeof process);
    if (result)
        return result;
    Record *records = calloc(size, sizeof *records);
    Job *job = records ? find_or_add(id, size, process) : NULL;
    result = job ? meet(job, id, member, device, records) : OUT_OF_MEMORY();
    free(records);
    if (!result)
        *joined = job;
    else if (job)
        job_release(job);
    return result;
}
