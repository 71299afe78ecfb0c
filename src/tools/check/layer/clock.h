/* Vector clocks: for each agent, a time before which all that it did is known to have happened.
 *
 * A clock never changes, and shares what it can with those that it was made from, so a join costs
 * only as much as the two differ. NULL is the clock that knows nothing. */
#pragma once

#include "base/util.h"

typedef struct Clock Clock;

Clock *clock_retain(Clock *clock);
void clock_release(Clock *clock);

/* 0 for an agent of which nothing is known. */
uint64_t clock_time(const Clock *clock, uint64_t agent);
/* Whether `clock` knows all that `other` does. */
bool clock_covers(Clock *clock, Clock *other);

/* These replace the clock that `*clock` holds with one that knows more. */
void clock_join(Clock **clock, Clock *other);
void clock_advance(Clock **clock, uint64_t agent, uint64_t time);
/* And this with none. */
void clock_clear(Clock **clock);
