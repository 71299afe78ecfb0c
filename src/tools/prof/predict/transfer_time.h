/* How long a GPU would take over work that is no kernel of the program's. */
#pragma once

#include "tools/prof/predict/clock.h"
#include "tools/prof/predict/usage.h"

/* A copy or a fill, with the device addresses that it reads and writes; 0 for none. */
ClockWork predict_transfer(const GpuCard *card, L2Cache *cache, const Activity *activity,
                           uint64_t source, uint64_t destination);

/* What is known of a call to a library. */
typedef struct LibraryUse {
    double read_bytes, written_bytes;
    double multiply_adds; /* of a matrix product */
    uint32_t factor_bytes;
} LibraryUse;

/* The least that the card's memory and arithmetic allow. */
ClockWork predict_library_call(const GpuCard *card, LibraryUse use);
