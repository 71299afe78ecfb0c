/* How `heddle check` and the programs that it checks talk. It sets one variable, and each process
 * appends to a file of its own as it goes, so that a crash loses nothing.
 *
 * A log is lines of fields, separated by tabs:
 *
 *   process  VERSION PID MPI_RANK PROGRAM         first, and once; the rank is -1 if there is none
 *   finding  KIND CERTAINTY ORDER RANK MESSAGE    findings are numbered from 0
 *   thread   BLOCK_X Y Z THREAD_X Y Z KERNEL      where the finding happened
 *   note     IS_RIVAL MESSAGE                     a rival is the other half of a race
 *   site     LINE COLUMN FILE                     a frame of the finding or note, innermost first
 *   frame    OFFSET OBJECT_FILE                   the same for host code
 *   help     MESSAGE
 *   count    NUMBER COUNT                         the latest holds; 0 withdraws the finding */
#pragma once

/* "CHECKS DEADLINE STOPS FOLDER": a CheckSet; a monotonic time in nanoseconds, or 0; whether to
 * stop in a debugger at the first error; and where logs go. */
#define CHECK_VARIABLE "HEDDLE_CHECK"

/* In a Python process, the file of the last `site` of each host stack. */
#define CHECK_PYTHON_FRAME "<python>"

enum { CHECK_LOG_VERSION = 1 };

typedef enum Certainty {
    CERTAIN,
    DOUBTFUL,     /* a warning */
    IF_IT_RACES,  /* a warning, or an error if the same launch has a race */
    IF_DISCARDED, /* an error if the source drops the call's result, and else nothing */
} Certainty;
