/* The blocks of a grid that have given way because they poll, and how many there may be. */
#pragma once

#include "base/sync.h"

typedef struct Parked {
    struct Parked *older, *newer;
    uint64_t index; /* of its block */
    bool is_listed, is_out;
} Parked;

typedef struct Parking {
    Lock lock;
    Parked *oldest, *newest, *cursor;
    uint32_t turns;
    uint32_t least_limit, most_limit;
    _Atomic uint32_t resident, limit; /* blocks that have begun and not ended */
    _Atomic uint64_t last_progress_ns;
} Parking;

void parking_put(Parking *parking, Parked *block);
/* The block whose turn it is; NULL if all are out. It must be put back, or leave. */
Parked *parking_take(Parking *parking);
/* For every resident block that ends, whether it ever gave way or not. */
void parking_leave(Parking *parking, Parked *block);

/* Told after some turns whether any block ended in them. */
void parking_review(Parking *parking, bool any_ended, uint64_t now_ns);
