/* What the program has ordered: work after work in a stream, streams by events, and the host by its
 * waits. Host threads can synchronise unseen, so what one has waited for, all have. */
#pragma once

#include "tools/check/layer/task.h"

/* Whether the program has made a stream, so that work may overlap other work. */
bool timeline_has_streams(void);
void timeline_note_stream(void);

/* Gives the task its place. It is timeline.c's to free, once timeline_end has been called. */
void timeline_submit(const ToolStream *stream, Task *task);
/* Reports its races with other work that has ended. */
void timeline_end(Task *task);
/* A task for what this thread does on the host now, to be ended like any other. */
Task *timeline_host_task(const CallStack *stack);
bool timeline_is_idle(void);

void timeline_record(const ToolStream *stream, CUevent event);
void timeline_await(const ToolStream *stream, CUevent event);
/* The stream waits for a value in memory, which anything may write. */
void timeline_cast_adrift(const ToolStream *stream);

/* What a wait that began now would cover; references. */
Clock *timeline_of_stream(const ToolStream *stream);
Clock *timeline_of_context(const ToolStream *stream); /* any of its streams */
Clock *timeline_of_event(CUevent event);

/* The host has waited for all that. `on_wait` is told all that it has waited for so far. */
void timeline_host_waited(Clock *clock);
void timeline_on_wait(void (*on_wait)(Clock *host));
