/* A build: the options become a plan of steps, which run as soon as their inputs are ready. */
#pragma once

#include <signal.h>

#include "compiler/driver/messages.h"
#include "compiler/driver/options.h"
#include "compiler/driver/toolchain.h"

typedef struct Build Build;
typedef struct Step Step;

typedef enum { STEP_WAITING, STEP_RUNNING, STEP_DONE, STEP_FAILED } StepState;

/* A command, which no shell sees, or work of our own, or the one and then the other. */
struct Step {
    Words command;
    const char *summary; /* stands for work of our own under -v */
    VEC(Step *) needs;
    /* Runs first. May change the command, or empty it. */
    bool (*prepare)(Build *build, Step *step);
    /* Runs once the command has ended. May set the state back to waiting, for another try. */
    void (*review)(Build *build, Step *step);
    void *context;
    bool capture_output; /* stdout joins stderr in `log` */

    StepState state;
    pid_t process;
    int log_descriptor;
    const char *log;
    Messages messages;
};

/* A header that Clang sees and the disk does not hold. */
typedef struct {
    const char *path, *text;
} VirtualFile;

struct Build {
    Arena *arena;
    Diag *diag;
    Options *options;
    Toolchain tools;

    const char *host_compiler; /* -ccbin's, or NULL where Clang does it all */
    const char *cross_target;  /* "--target=TRIPLE" if that is a cross compiler, else NULL */
    Words wrapper_flags;       /* the -I and -D that an MPI wrapper would add */

    const char *scratch; /* private, and removed however the build ends */
    Map names;           /* of the intermediate files so far */
    Map preludes;        /* the precompiled ones so far */
    VEC(Step *) steps;
    uint32_t steps_run;
    MessagePrinter printer;
    sigset_t awaited, original_mask;
    int interruption; /* the signal that ended the build, or 0 */

    VEC(VirtualFile) virtual_files;
    Words files_read; /* every source, header and archive, for `heddle run`'s cache */
    bool is_for_run;  /* the result is run here and then forgotten */
};

/* From here to build_close, Ctrl-C and its kin wait until the scratch folder is gone. */
bool build_open(Build *build);
void build_close(Build *build);

/* Adds the programs and libraries that the result depends on to `files_read`. */
void build_note_tools(Build *build);

/* A fresh name for a file that --keep keeps, and for one that it does not. */
const char *build_intermediate(Build *build, const char *source, const char *suffix);
const char *build_scratch(Build *build, const char *suffix);

bool build_read(Build *build, const char *path, Text *contents);
bool build_write(Build *build, const char *path, const void *bytes, size_t size);

/* `need` may be NULL. Of the steps that are ready, the earliest added starts first. */
Step *plan_add(Build *build, Step *need);
void plan_need(Build *build, Step *step, Step *need);
/* Gives a finished file its final name, so that a failed build leaves nothing half-written. */
Step *plan_publish(Build *build, Step *need, const char *from, const char *to);

/* Runs the steps added since the last call, and prints their messages in the plan's order. */
bool plan_run(Build *build);

#define COMMAND_ADD(build, step, ...) WORDS_ADD((build)->arena, &(step)->command, __VA_ARGS__)

/* Takes from a failed step's command the host options that it refused; returns whether it did. */
bool gcc_options_drop(Build *build, Step *step);
