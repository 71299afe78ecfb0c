#include "tools/check/layer/finding.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/machine.h"
#include "base/os/process.h"

enum { RECENT_FINDINGS = 16 };

typedef struct Key {
    uint64_t what;
    Place place, rival;
} Key;

struct Finding {
    Key key;
    _Atomic uint64_t count;
    uint64_t logged_count;
    uint32_t number;
    bool is_logged;
    Finding *next;
};

static Lock lock;
static Arena arena;
static Map by_key = {.arena = &arena};
static Finding *all;
static uint32_t logged_findings;
static char *log_path;

/* A faulty kernel may find the same thing a billion times. */
static _Thread_local Finding *recent[RECENT_FINDINGS];
static _Thread_local uint64_t counted_here;

/* Opened each time, because the program may close descriptors that it does not know. */
static void append(const char *text)
{
    int fd = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    /* Without the file, `heddle check` has finished and nobody is listening. */
    if (fd < 0 && errno == ENOENT)
        return;
    if (fd < 0 || !descriptor_write(fd, text, strlen(text)))
        check_give_up("write its log");
    close(fd);
}

void findings_start(void)
{
    log_path =
        arena_printf(&arena, "%s/%020" PRIu64 "-XXXXXX", check_options.folder, monotonic_ns());
    int fd = mkostemp(log_path, O_CLOEXEC);
    if (fd < 0 && errno != ENOENT)
        check_give_up("make its log");
    if (fd >= 0)
        close(fd);
    append(arena_printf(&arena, "process\t%d\t%d\t%d\t%s\n", CHECK_LOG_VERSION, getpid(),
                        machine_mpi_rank(), process_name()));
}

uint64_t finding_next_order(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

/* Needs the lock. */
static void log_count(Finding *finding)
{
    uint64_t count = finding->count;
    if (!finding->is_logged || count == finding->logged_count)
        return;
    char line[64];
    snprintf(line, sizeof line, "count\t%u\t%" PRIu64 "\n", finding->number, count);
    append(line);
    finding->logged_count = count;
}

static Finding *find_or_add(const Key *key, bool *is_new)
{
    Finding **slot = &recent[(key->place.site * 5 + key->rival.site) % RECENT_FINDINGS];
    if (*slot && memcmp(&(*slot)->key, key, sizeof *key) == 0)
        return *slot;
    lock_acquire(&lock);
    Finding *finding = map_get(&by_key, key, sizeof *key);
    if (!finding) {
        finding = ARENA_NEW(&arena, Finding);
        finding->key = *key;
        finding->next = all;
        all = finding;
        map_put(&by_key, key, sizeof *key, finding);
        *is_new = true;
    }
    lock_release(&lock);
    return *slot = finding;
}

bool finding_begin(Draft *draft, Topic topic, uint64_t count)
{
    draft->finding = NULL;
    counted_here++;
    if (!check_wants(topic.kind))
        return false;
    bool is_new = false;
    Key key = {topic.kind | (uint64_t)topic.certainty << 32, topic.place, topic.rival};
    Finding *finding = draft->finding = find_or_add(&key, &is_new);
    uint64_t before = atomic_fetch_add_explicit(&finding->count, count, memory_order_relaxed);
    if (is_new) {
        *draft = (Draft){.text.arena = &draft->arena, .topic = topic, .finding = finding};
    } else if ((before ^ (before + count)) > before) {
        /* At each power of two, so that the count survives a crash roughly. */
        lock_acquire(&lock);
        log_count(finding);
        lock_release(&lock);
    }
    return is_new;
}

static PRINTF_LIKE(3, 0) void end_line(Draft *draft, Place place, const char *format, va_list args)
{
    text_vprintf(&draft->text, format, args);
    text_puts(&draft->text, "\n");
    place_write(&draft->text, place);
}

void finding_say(Draft *draft, const char *format, ...)
{
    const Topic *topic = &draft->topic;
    const CheckKindInfo *info = &check_kind_info[topic->kind];
    text_printf(&draft->text, "finding\t%s\t%d\t%" PRIu64 "\t%d\t", info->name, topic->certainty,
                topic->order, topic->rank ? topic->rank : info->rank);
    va_list args;
    va_start(args, format);
    end_line(draft, topic->place, format, args);
    va_end(args);
}

void finding_blame(Draft *draft, Culprit culprit)
{
    draft->thread = culprit.thread;
    text_printf(&draft->text, "thread\t%u\t%u\t%u\t%u\t%u\t%u\t%s\n", culprit.block.x,
                culprit.block.y, culprit.block.z, culprit.thread.x, culprit.thread.y,
                culprit.thread.z, culprit.kernel);
}

void finding_note(Draft *draft, Place place, const char *format, ...)
{
    text_puts(&draft->text, "note\t0\t");
    va_list args;
    va_start(args, format);
    end_line(draft, place, format, args);
    va_end(args);
}

void finding_rival(Draft *draft, const char *format, ...)
{
    text_puts(&draft->text, "note\t1\t");
    va_list args;
    va_start(args, format);
    end_line(draft, draft->topic.rival, format, args);
    va_end(args);
}

/* For gdb.py: the threadIdx of whoever is to blame. */
__attribute__((used)) static volatile CubinDim heddle_check_culprit;

static void stop_in_debugger(const Draft *draft)
{
    static atomic_flag has_stopped = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_stopped))
        return;
    const char *line = text_string(&draft->text), *end = strchr(line, '\n');
    const char *message = end;
    while (message > line && message[-1] != '\t')
        message--;
    fprintf(stderr, "heddle: stopping at an error: %s: %.*s\n",
            check_kind_info[draft->topic.kind].name, (int)(end - message), message);
    heddle_check_culprit = draft->thread;
    sigset_t trap;
    sigemptyset(&trap);
    sigaddset(&trap, SIGTRAP);
    pthread_sigmask(SIG_UNBLOCK, &trap, NULL);
    raise(SIGTRAP);
}

void finding_end(Draft *draft, const char *help)
{
    Finding *finding = draft->finding;
    text_printf(&draft->text, "help\t%s\n", help);
    lock_acquire(&lock);
    append(text_string(&draft->text));
    finding->number = logged_findings++;
    finding->logged_count = 1;
    finding->is_logged = true;
    log_count(finding);
    lock_release(&lock);
    /* An error is not unchecked until the program has had its chance. */
    if (check_options.stops && draft->topic.certainty == CERTAIN &&
        draft->topic.kind != CHECK_UNCHECKED_ERROR)
        stop_in_debugger(draft);
    arena_free(&draft->arena);
}

void finding_withdraw(Finding *finding)
{
    lock_acquire(&lock);
    finding->count--;
    log_count(finding);
    lock_release(&lock);
}

uint64_t findings_by_this_thread(void)
{
    return counted_here;
}

void findings_flush(void)
{
    lock_acquire(&lock);
    for (Finding *finding = all; finding; finding = finding->next)
        log_count(finding);
    lock_release(&lock);
}

const char *draft_dim(Draft *draft, CubinDim dim)
{
    return arena_printf(&draft->arena, "(%u,%u,%u)", dim.x, dim.y, dim.z);
}

const char *draft_amount(Draft *draft, uint64_t count, const char *unit)
{
    return arena_printf(&draft->arena, "%" PRIu64 " %s%s", count, unit, count == 1 ? "" : "s");
}
