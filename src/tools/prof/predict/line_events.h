/* Lists of what happened to the sampled lines. */
#pragma once

#include "tools/prof/predict/observe.h"

/* An event for which there is no memory is dropped. */
void line_events_add(LineEvents *events, const LineEvent *event);
/* The same, except that it may become part of a recent event for that line and time. */
void line_events_join(LineEvents *events, const LineEvent *event);
/* Leaves one event for each line and time, in the order of time. */
void line_events_merge(LineEvents *events, _Atomic uint32_t *sampled_hashes);
/* While the list is too long, halves the share of lines that are sampled. */
void line_events_thin(LineEvents *events, _Atomic uint32_t *sampled_hashes);
