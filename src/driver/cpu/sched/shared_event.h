/* Events that several processes record and wait for. Their records are numbered in a page that they
 * all map. */
#pragma once

#include "driver/cpu/sched/stream.h"

/* Gives a new event its page. */
CUresult shared_event_create(Event *event);
void shared_event_dispose(Event *event);

/* Returns the record's number. */
uint64_t shared_event_begin_record(const Event *event);
void shared_event_end_record(const Event *event, uint64_t number);

/* Each concerns the latest record that any process has begun. */
bool shared_event_is_reached(const Event *event);
void shared_event_wait(const Event *event);
CUresult shared_event_queue_wait(Event *event, Stream *stream);
