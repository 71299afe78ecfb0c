/* Runs passes: the usual list, or those that a command line names. */
#pragma once

#include "assembler/pipeline/passes.h"
#include "assembler/pipeline/program.h"

typedef struct PipelineOptions {
    bool has_own_passes; /* `own_passes` replaces the usual list */
    VEC(const Pass *) own_passes;
    bool prints_after[PASS_COUNT]; /* into the Diag */
    bool verifies_each;
} PipelineOptions;

/* The usual list leaves out the passes that a kernel has gone beyond, so a text that was printed
 * after any pass can be taken up again. */
bool pipeline_run(Diag *diag, Program *program, const PipelineOptions *options);
