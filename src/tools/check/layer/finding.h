/* Writes findings to the log, each once. Any thread may report:
 *
 *     Draft draft;
 *     if (!finding_begin(&draft, (Topic){CHECK_RACE, .place = here, .order = order}, 1))
 *         return;
 *     finding_say(&draft, "what happened");
 *     finding_note(&draft, there, "what else is worth knowing");
 *     finding_end(&draft, "the usual mend"); */
#pragma once

#include "tools/check/layer/options.h"
#include "tools/check/layer/place.h"
#include "tools/check/model/log.h"

typedef struct Finding Finding;

/* Findings that agree in all but their order are one finding. */
typedef struct Topic {
    CheckKind kind;
    Certainty certainty;
    Place place, rival;
    CheckRank rank;
    uint64_t order; /* of the launch or call that it belongs to */
} Topic;

typedef struct Draft {
    Arena arena; /* for pieces of the messages */
    Text text;
    Topic topic;
    Finding *finding;
    CubinDim thread;
} Draft;

/* Who did it, in a kernel. */
typedef struct Culprit {
    const char *kernel;
    CubinDim block, thread;
} Culprit;

void findings_start(void);
/* Numbers launches and calls, from 1. */
uint64_t finding_next_order(void);

/* Counts occurrences. True if they are the first, and the caller must describe them. Unless the
 * check is off, draft->finding is set either way. */
bool finding_begin(Draft *draft, Topic topic, uint64_t count);
void finding_say(Draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);
void finding_blame(Draft *draft, Culprit culprit);
void finding_note(Draft *draft, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* A note at the topic's rival. */
void finding_rival(Draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);
void finding_end(Draft *draft, const char *help);

/* Takes back one occurrence. */
void finding_withdraw(Finding *finding);
/* How many occurrences the calling thread has counted, wanted or not. */
uint64_t findings_by_this_thread(void);
/* Brings the log's counts up to date. */
void findings_flush(void);

/* "(1,0,0)" */
const char *draft_dim(Draft *draft, CubinDim dim);
/* "1 byte", "2 bytes" */
const char *draft_amount(Draft *draft, uint64_t count, const char *unit);
