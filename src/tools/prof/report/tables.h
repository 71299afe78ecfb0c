/* The tables of a report. */
#pragma once

#include "tools/prof/report/printer.h"
#include "tools/prof/trace/profile.h"

typedef struct MetricList {
    MetricId ids[METRIC_COUNT];
    uint32_t count;
} MetricList;

void print_summary(Printer *p, Profile *profile, bool of_device, bool of_api);
void print_range_summaries(Printer *p, Profile *profile, bool of_device, bool of_api);
/* With both, calls and the device's work are in one table. */
void print_trace(Printer *p, Profile *profile, bool of_device, bool of_api);

void print_metrics(Printer *p, const Profile *profile, const MetricList *list);
void print_events(Printer *p, const Profile *profile, const MetricList *list);
void print_lines(Printer *p, const Profile *profile, const MetricList *list);
void print_available_metrics(Printer *p, bool as_events);
