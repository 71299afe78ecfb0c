/* Big-endian Patricia trees, after Okasaki and Gill, "Fast Mergeable Integer Maps". */
#include "tools/check/layer/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "tools/check/layer/options.h"

struct Clock {
    _Atomic uint32_t references;
    uint64_t bit;    /* at which the agents beneath first differ; 0 in a leaf */
    uint64_t prefix; /* their bits above that one */
    union {
        Clock *sides[2];
        uint64_t time;
    };
};

Clock *clock_retain(Clock *clock)
{
    if (clock)
        atomic_fetch_add_explicit(&clock->references, 1, memory_order_relaxed);
    return clock;
}

void clock_release(Clock *clock)
{
    if (!clock || --clock->references)
        return;
    if (clock->bit) {
        clock_release(clock->sides[0]);
        clock_release(clock->sides[1]);
    }
    free(clock);
}

uint64_t clock_time(const Clock *clock, uint64_t agent)
{
    while (clock && clock->bit)
        clock = clock->sides[(agent & clock->bit) != 0];
    return clock && clock->prefix == agent ? clock->time : 0;
}

static uint64_t bits_above(uint64_t agent, uint64_t bit)
{
    return agent & ~(bit | (bit - 1));
}

/* Takes over the references to the sides. */
static Clock *new_branch(uint64_t bit, Clock *low, Clock *high)
{
    Clock *branch = CHECK_NEW(Clock);
    *branch = (Clock){1, bit, bits_above(low->prefix, bit), .sides = {low, high}};
    return branch;
}

static bool has_sides(const Clock *clock, Clock *const *sides)
{
    return clock->bit && clock->sides[0] == sides[0] && clock->sides[1] == sides[1];
}

/* A new reference. Where the two agree it shares with `b`, so that repeating a join costs little.
 */
static Clock *merge(Clock *a, Clock *b)
{
    if (!a || !b || a == b)
        return clock_retain(b ? b : a);
    if (!a->bit && !b->bit && a->prefix == b->prefix)
        return clock_retain(a->time > b->time ? a : b);
    Clock *wide = a->bit > b->bit ? a : b, *narrow = wide == a ? b : a;
    if (!wide->bit || bits_above(narrow->prefix, wide->bit) != wide->prefix) {
        uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->prefix ^ b->prefix));
        bool a_is_high = a->prefix & bit;
        return new_branch(bit, clock_retain(a_is_high ? b : a), clock_retain(a_is_high ? a : b));
    }
    Clock *sides[2];
    for (unsigned i = 0; i < 2; i++) {
        Clock *inner = narrow->bit == wide->bit                   ? narrow->sides[i]
                       : ((narrow->prefix & wide->bit) != 0) == i ? narrow
                                                                  : NULL;
        sides[i] = wide == a ? merge(a->sides[i], inner) : merge(inner, b->sides[i]);
    }
    Clock *same = has_sides(b, sides) ? b : has_sides(a, sides) ? a : NULL;
    if (!same)
        return new_branch(wide->bit, sides[0], sides[1]);
    clock_retain(same);
    clock_release(sides[0]);
    clock_release(sides[1]); // NOLINT(clang-analyzer-unix.Malloc): `same` holds both
    return same;             // NOLINT(clang-analyzer-unix.Malloc)
}

bool clock_covers(Clock *clock, Clock *other)
{
    Clock *merged = merge(other, clock);
    bool covers = merged == clock;
    clock_release(merged);
    return covers;
}

void clock_join(Clock **clock, Clock *other)
{
    if (!other || other == *clock)
        return;
    Clock *merged = merge(*clock, other);
    clock_release(*clock);
    *clock = merged;
}

void clock_advance(Clock **clock, uint64_t agent, uint64_t time)
{
    if (clock_time(*clock, agent) >= time)
        return;
    Clock *leaf = CHECK_NEW(Clock);
    *leaf = (Clock){1, 0, agent, .time = time};
    clock_join(clock, leaf);
    clock_release(leaf);
}

void clock_clear(Clock **clock)
{
    clock_release(*clock);
    *clock = NULL;
}
