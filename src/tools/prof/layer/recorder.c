#include "tools/prof/layer/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/map.h"
#include "base/os/machine.h"
#include "base/os/memory.h"
#include "base/os/process.h"
#include "base/sync.h"
#include "driver/report.h"

typedef struct Window {
    char *bytes;
    size_t used;
} Window;

typedef struct TraceBuffer {
    char path[PATH_MAX]; /* empty until the first record */
    bool has_failed;
    uint64_t size;
    Window passing, lasting;
    StateRecord *state;
    Arena arena;
    Map names;
} TraceBuffer;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char *folder;
static uint64_t origin;
static atomic_bool running;
static _Thread_local uint32_t thread_id;

static Lock lock;
static TraceBuffer buffer;

/* A forked child has a trace buffer of its own, if it ever needs one. */
static void start_afresh(void)
{
    lock = (Lock){0};
    buffer = (TraceBuffer){0};
    thread_id = 0;
}

static void read_settings(void)
{
    const char *path = getenv(PROF_ENV_FOLDER);
    if (!path || !*path)
        return;
    folder = strdup(path);
    origin = monotonic_ns();
    running = !getenv(PROF_ENV_PAUSED);
    pthread_atfork(NULL, NULL, start_afresh);
}

bool recorder_is_wanted(void)
{
    pthread_once(&once, read_settings);
    return folder != NULL;
}

bool recorder_is_running(void)
{
    return atomic_load_explicit(&running, memory_order_relaxed);
}

void recorder_run(bool is_running)
{
    running = is_running;
}

uint64_t recorder_now(void)
{
    return monotonic_ns() - origin;
}

uint32_t recorder_thread(void)
{
    if (!thread_id)
        thread_id = thread_number();
    return thread_id;
}

void *recorder_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        driver_say("the profiler is out of memory");
        _exit(EXIT_FAILURE);
    }
    return memory;
}

/* The file is opened each time, as the program may close descriptors that it does not know. Its
 * blocks are claimed first: a mapping would meet a full disk with SIGBUS. */
static char *map_window(void)
{
    int fd = open(buffer.path, O_RDWR | O_CLOEXEC), error = errno;
    char *bytes = MAP_FAILED;
    if (fd >= 0) {
        error = file_size_is_allowed(buffer.size + TRACE_WINDOW_BYTES)
                    ? memory_claim_file_blocks(fd, buffer.size, TRACE_WINDOW_BYTES)
                    : EFBIG;
        if (!error) {
            bytes = mmap(NULL, TRACE_WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
                         (off_t)buffer.size);
            error = errno;
        }
        close(fd);
    }
    if (bytes == MAP_FAILED) {
        driver_say("the profile ends here: cannot write in %s: %s", folder, strerror(error));
        buffer.has_failed = true;
        return NULL;
    }
    buffer.size += TRACE_WINDOW_BYTES;
    return bytes;
}

static void *append(RecordKind kind, const void *record, size_t size)
{
    Window *window = kind >= RECORD_STATE ? &buffer.lasting : &buffer.passing;
    size_t room = sizeof(RecordHeader) + align_up(size, sizeof(uint64_t));
    if (!buffer.has_failed && (!window->bytes || window->used + room > TRACE_WINDOW_BYTES)) {
        int error = errno;
        if (window == &buffer.passing && window->bytes)
            munmap(window->bytes, TRACE_WINDOW_BYTES);
        *window = (Window){map_window(), 0};
        errno = error;
    }
    if (buffer.has_failed) {
        if (buffer.state)
            buffer.state->lost++;
        return NULL;
    }
    RecordHeader *header = (RecordHeader *)(window->bytes + window->used);
    window->used += room;
    memcpy(header + 1, record, size);
    header->size = (uint32_t)(room - sizeof *header);
    atomic_store_explicit(&header->kind, kind, memory_order_release);
    return header + 1;
}

static void append_text(RecordKind kind, const char *text)
{
    append(kind, text, strnlen(text, TRACE_LONGEST_TEXT));
}

static void append_command(void)
{
    char command[4096] = "";
    size_t length = process_command_line(0, command, sizeof command);
    for (size_t i = 0; i + 1 < length; i++)
        if (!command[i])
            command[i] = ' ';
    append_text(RECORD_COMMAND, command);
}

static void append_variables(void)
{
    const char *wanted = getenv(PROF_ENV_VARIABLES);
    char *rest = arena_strdup(&buffer.arena, wanted ? wanted : "");
    for (const char *name; (name = strsep(&rest, " "));) {
        const char *value = getenv(name);
        if (value)
            append_text(RECORD_VARIABLE, arena_printf(&buffer.arena, "%s=%s", name, value));
    }
}

static void begin_buffer(void)
{
    buffer.names.arena = &buffer.arena;
    snprintf(buffer.path, sizeof buffer.path, "%s/XXXXXX", folder);
    int fd = mkostemp(buffer.path, O_CLOEXEC);
    if (fd >= 0)
        close(fd);
    ProcessRecord process = {TRACE_VERSION, (uint32_t)getpid(), machine_mpi_rank()};
    append(RECORD_PROCESS, &process, sizeof process);
    buffer.state = append(RECORD_STATE, &(StateRecord){0}, sizeof(StateRecord));
    append_command();
    append_variables();
}

static void lock_buffer(void)
{
    lock_acquire(&lock);
    if (!buffer.path[0])
        begin_buffer();
}

Name recorder_name(const char *text)
{
    if (!text || !*text)
        return 0;
    lock_buffer();
    Name name = (Name)(uintptr_t)map_get_string(&buffer.names, text);
    if (!name && !buffer.has_failed) {
        name = (Name)buffer.names.count + 1;
        map_put_string(&buffer.names, text, (void *)(uintptr_t)name);
        append_text(RECORD_NAME, text);
    }
    lock_release(&lock);
    return name;
}

void *recorder_keep(RecordKind kind, const void *record, size_t size)
{
    lock_buffer();
    void *copy = append(kind, record, size);
    lock_release(&lock);
    return copy;
}

void recorder_write(RecordKind kind, const void *record, size_t size)
{
    recorder_keep(kind, record, size);
}

void recorder_activity(const Activity *activity)
{
    recorder_write(RECORD_ACTIVITY, activity,
                   activity->kind == ACTIVITY_CALL ? offsetof(Activity, context)
                                                   : sizeof *activity);
}

void recorder_label(LabelKind kind, uint32_t id, const char *text)
{
    LabelRecord label = {kind, id, recorder_name(text)};
    recorder_write(RECORD_LABEL, &label, sizeof label);
}

void recorder_describe(bool is_on_cpu, bool is_counted, const char *card)
{
    lock_buffer();
    if (buffer.state) {
        buffer.state->is_on_cpu = is_on_cpu;
        buffer.state->is_counted = is_counted;
        snprintf(buffer.state->card, sizeof buffer.state->card, "%s", card);
    }
    lock_release(&lock);
}
