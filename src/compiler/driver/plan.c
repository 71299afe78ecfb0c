/* Running the steps. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/file.h"
#include "base/os/machine.h"
#include "base/os/memory.h"
#include "base/os/process.h"
#include "compiler/driver/build.h"

Step *plan_add(Build *build, Step *need)
{
    Step *step = ARENA_NEW(build->arena, Step);
    VEC_PUSH(build->arena, &build->steps, step);
    plan_need(build, step, need);
    return step;
}

void plan_need(Build *build, Step *step, Step *need)
{
    if (need)
        VEC_PUSH(build->arena, &step->needs, need);
}

/* Build systems read these lines, which start as nvcc's do. */
static void show(Build *build, const Step *step)
{
    Text line = {.arena = build->arena};
    VEC_FOR_EACH (word, &step->command)
        text_printf(&line, " %s", word_quoted(build->arena, *word));
    if (step->summary)
        fprintf(stderr, "#$ -- %s\n", step->summary);
    if (line.length)
        fprintf(stderr, "#$%s\n", line.bytes);
}

static bool spawn(Build *build, Step *step)
{
    Words argv = {0};
    words_append(build->arena, &argv, &step->command);
    VEC_PUSH(build->arena, &argv, NULL);
    int log = step->log_descriptor = memory_file_create("log"), cause = errno;
    if (log >= 0) {
        ProcessSpec spec = {.path = argv.items[0],
                            .words = argv.items,
                            .streams = (int[]){-1, step->capture_output ? log : -1, log},
                            .blocked = &build->original_mask};
        cause = process_start(&spec, &step->process);
        if (cause == 0)
            return true;
        close(step->log_descriptor);
    }
    return diag_error(build->diag, NOWHERE, "cannot run '%s': %s", argv.items[0], strerror(cause));
}

static StepState start(Build *build, Step *step)
{
    if (step->prepare && !step->prepare(build, step))
        return STEP_FAILED;
    if (build->options->verbose)
        show(build, step);
    if (!step->command.count)
        return STEP_DONE;
    return spawn(build, step) ? STEP_RUNNING : STEP_FAILED;
}

static void report_signal(Build *build, const Step *step, int signal)
{
    const char *program = step->command.items[0];
    diag_error(build->diag, NOWHERE, "%s ended by a signal: %s", path_name(program),
               strsignal(signal));
    if (signal == SIGKILL)
        diag_help(build->diag, NOWHERE, "it may have run out of memory, so try --threads 1");
    else if (signal != SIGTERM && starts_with(path_name(program), "heddle-"))
        diag_help(build->diag, NOWHERE,
                  "this is a fault in Heddle, whatever your source holds; please report it to "
                  "Heddle's authors, with the source");
}

static void finish(Build *build, Step *step, int status)
{
    size_t size;
    char *log = descriptor_read(step->log_descriptor, &size);
    close(step->log_descriptor);
    step->log = arena_strdup(build->arena, log ? log : "");
    free(log);
    step->messages = step->capture_output ? (Messages){0} : messages_parse(build->arena, step->log);
    step->state = status == 0 ? STEP_DONE : STEP_FAILED;
    if (build->interruption)
        return;
    const char *name = path_name(step->command.items[0]);
    if (WIFSIGNALED(status))
        report_signal(build, step, WTERMSIG(status));
    else if (status != 0 && gcc_options_drop(build, step))
        step->state = STEP_WAITING;
    else if (step->review)
        step->review(build, step);
    else if (status != 0 && !step->messages.count)
        diag_error(build->diag, NOWHERE, "%s failed with status %d\n%s", name, WEXITSTATUS(status),
                   step->log);
}

static unsigned count_in_state(const Build *build, StepState state)
{
    unsigned count = 0;
    for (uint32_t i = build->steps_run; i < build->steps.count; i++)
        count += build->steps.items[i]->state == state;
    return count;
}

static Step *next_ready(const Build *build)
{
    for (uint32_t i = build->steps_run; i < build->steps.count; i++) {
        Step *step = build->steps.items[i];
        bool ready = step->state == STEP_WAITING;
        VEC_FOR_EACH (need, &step->needs)
            ready &= (*need)->state == STEP_DONE;
        if (ready)
            return step;
    }
    return NULL;
}

static void await_event(Build *build)
{
    bool from_terminal;
    int received = process_await_signal(&build->awaited, &from_terminal);
    bool interrupted = received > 0 && received != SIGCHLD;
    if (interrupted)
        build->interruption = received;
    for (uint32_t i = build->steps_run; i < build->steps.count; i++) {
        Step *step = build->steps.items[i];
        int status;
        if (step->state != STEP_RUNNING)
            continue;
        if (interrupted)
            kill(step->process, SIGTERM);
        if (waitpid(step->process, &status, WNOHANG) > 0)
            finish(build, step, status);
    }
}

static bool run_steps(Build *build)
{
    unsigned limit = build->options->threads ? build->options->threads : machine_cores(0);
    for (;;) {
        bool stopped = build->interruption || count_in_state(build, STEP_FAILED);
        unsigned running = count_in_state(build, STEP_RUNNING);
        Step *step = !stopped && running < limit ? next_ready(build) : NULL;
        if (step)
            step->state = start(build, step);
        else if (running)
            await_event(build);
        else
            return !stopped;
    }
}

bool plan_run(Build *build)
{
    diag_flush(build->diag);
    bool succeeded = build->options->dry_run || run_steps(build);
    for (; build->steps_run < build->steps.count; build->steps_run++) {
        Step *step = build->steps.items[build->steps_run];
        if (build->options->dry_run)
            show(build, step);
        /* A step that is waiting again was about to be retried: its complaints no longer hold. */
        else if (!build->interruption && step->state != STEP_WAITING)
            messages_print(&build->printer, &step->messages);
    }
    diag_flush(build->diag);
    return succeeded;
}
