#include "base/supervise.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/process.h"

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNALLED = 128, GRACE_SECONDS = 2 };

const char *supervise_make_folder(const char *name, Diag *diag)
{
    Arena *arena = diag->text.arena;
    char *folder =
        path_absolute(arena, arena_printf(arena, "%s/%s-XXXXXX", temporary_folder(), name));
    if (mkdtemp(folder))
        return folder;
    diag_error(diag, NOWHERE, "cannot make a folder in %s: %s", temporary_folder(),
               strerror(errno));
    diag_help(diag, NOWHERE, "set TMPDIR to one that can be written");
    return NULL;
}

bool supervise_builds(char *const *words)
{
    return words[0][0] == '-' || ends_with(words[0], ".cu");
}

static bool names_source(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (ends_with(*words, ".cu"))
            return true;
    return false;
}

static bool take_option(const OptionTable *table, char ***words, void *target, Diag *diag)
{
    const char *const *first = (const char *const *)*words, *const *rest = first;
    bool is_taken = option_take(table, &rest, target, diag);
    *words += rest - first;
    return is_taken;
}

char **supervise_parse(const OptionTable *table, char **words, void *target,
                       bool (*is_compilers)(char *const *words), Diag *diag)
{
    while (*words && take_option(table, &words, target, diag))
        continue;
    if (*words && strcmp(*words, "--") == 0)
        words++;
    else if (*words && **words == '-' && !names_source(words))
        diag_error(diag, NOWHERE, "unknown option '%s'; --help lists them", *words);

    bool builds = *words && supervise_builds(words);
    char **program = words, **kept = words;
    while (*words) {
        builds &= strcmp(*words, "--") != 0;
        bool may_be_ours = builds && !(is_compilers && is_compilers(words));
        if (!may_be_ours || !take_option(table, &words, target, diag))
            *kept++ = *words++;
    }
    *kept = NULL;
    return program;
}

static const char *find_program(Arena *arena, const char *name)
{
    const char *found = strchr(name, '/') ? name : path_find_program(arena, name);
    return found ? found : arena_printf(arena, "./%s", name);
}

static int spawn(pid_t *child, char **words, const sigset_t *mask, Arena *arena)
{
    const char *path = process_executable();
    size_t count = 0;
    do
        count++;
    while (words[count]);
    if (supervise_builds(words)) {
        char **run = ARENA_ARRAY(arena, char *, count + 3);
        run[0] = "heddle";
        run[1] = "run";
        memcpy((void *)(run + 2), (const void *)words, count * sizeof *words);
        words = run;
    } else {
        path = find_program(arena, words[0]);
    }
    ProcessSpec spec = {.path = path, .words = (const char *const *)words, .blocked = mask};
    return process_start(&spec, child);
}

static Ending wait_for(pid_t child, const sigset_t *signals)
{
    Ending ending = {.has_run = true};
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        bool from_terminal;
        int signal = process_await_signal(signals, &from_terminal);
        if (signal == SIGALRM) {
            kill(child, ending.has_timed_out ? SIGKILL : SIGTERM);
            ending.has_timed_out = true;
            alarm(GRACE_SECONDS);
        } else if (signal > 0 && signal != SIGCHLD && !from_terminal) {
            kill(child, signal);
        }
    }
    alarm(0);
    ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending.status = ending.signal ? STATUS_SIGNALLED + ending.signal : WEXITSTATUS(status);
    return ending;
}

Ending supervise(char **words, unsigned timeout, Diag *diag)
{
    static const int watched[] = {SIGCHLD, SIGALRM, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < ARRAY_LEN(watched); i++)
        sigaddset(&signals, watched[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);

    pid_t child;
    Ending ending = {0};
    int error = spawn(&child, words, &before, diag->text.arena);
    if (error) {
        diag_error(diag, NOWHERE, "cannot run '%s': %s", words[0], strerror(error));
        ending.status = error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    } else {
        alarm(timeout);
        ending = wait_for(child, &signals);
    }
    /* Signals that were meant for the program must not end the report. */
    process_discard_signals(&signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ending;
}
