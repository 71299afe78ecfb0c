/* Predicted time: when the host, each stream and each engine of the cards would be free. The steps
 * of a program must be given in the order in which it issued them. Times are nanoseconds. */
#pragma once

#include "base/map.h"
#include "gpu/card.h"

typedef struct ClockStream {
    uint64_t id, context;
    uint32_t device;
    bool is_legacy, is_blocking;
} ClockStream;

typedef enum Engine { ENGINE_COMPUTE, ENGINE_TO_DEVICE, ENGINE_TO_HOST, ENGINE_COUNT } Engine;

typedef struct ClockWork {
    Engine engine;
    double ns;
    double share; /* of the engine; work of other streams can use the rest */
    bool holds_host;
} ClockWork;

/* Start one as `Clock clock = {card, .places.arena = arena}`. */
typedef struct Clock {
    const GpuCard *card;
    Map places; /* the state of streams, contexts and engines */
    double host, call_start;
    bool call_is_charged;
} Clock;

/* Returns when the work starts. */
double clock_run(Clock *clock, const ClockStream *stream, ClockWork work);
/* Returns the time that an event gets. */
double clock_record(Clock *clock, const ClockStream *stream);
void clock_hold_stream(Clock *clock, const ClockStream *stream, double until);

double clock_stream_end(Clock *clock, const ClockStream *stream);
double clock_context_end(Clock *clock, uint64_t context);
void clock_hold_host(Clock *clock, double until);
/* The host's call returns, and the next begins. */
void clock_end_call(Clock *clock);
