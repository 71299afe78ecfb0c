/* Calls to the service that makes copies late. Only where Translator.defers_copies is set. */
#pragma once

#include "assembler/from_ptx/emit.h"
#include "format/cubin/deferred.h"

static inline DeferCall defer_call(DeferEvent event, DeferQueue queue)
{
    DeferCall call = {0};
    call.event = (uint8_t)event;
    call.queue = (uint8_t)queue;
    return call;
}

static inline void defer(Translator *t, DeferEvent event, DeferQueue queue, uint32_t arg_count,
                         const Value *args)
{
    ir_service(&t->builder, CUBIN_SERVICE_DEFER, defer_call(event, queue).imm, arg_count, args);
}

/* `to` gets `bytes`: the first `source_bytes` from `from`, and the rest from `fill`. */
static inline void defer_copy(Translator *t, DeferQueue queue, Address to, Address from,
                              Value source_bytes, Value bytes, Value fill, Value rounds)
{
    defer(t, DEFER_COPY, queue, 6,
          (Value[]){generic_address(t, to), generic_address(t, from), source_bytes, bytes, fill,
                    rounds});
}

static inline void defer_signal(Translator *t, DeferQueue queue, Address mbarrier, Value arrivals,
                                Value bytes)
{
    defer(t, DEFER_SIGNAL, queue, 3, (Value[]){generic_address(t, mbarrier), arrivals, bytes});
}
