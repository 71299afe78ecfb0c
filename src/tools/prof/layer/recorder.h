/* Writes this process's trace buffer. Any thread may call any function. */
#pragma once

#include "tools/prof/model/trace_buffer.h"

/* Whether `heddle prof` started this process or an ancestor. If not, call nothing else. */
bool recorder_is_wanted(void);

/* Between cudaProfilerStart and cudaProfilerStop. */
bool recorder_is_running(void);
void recorder_run(bool is_running);

uint64_t recorder_now(void);
uint32_t recorder_thread(void);

/* Zeroed memory to free. The profiler cannot go on without it, so failure ends the process. */
void *recorder_allocate(size_t size);

/* 0 for NULL, and where there is no room. */
Name recorder_name(const char *text);
void recorder_write(RecordKind kind, const void *record, size_t size);
void recorder_activity(const Activity *activity);
void recorder_label(LabelKind kind, uint32_t id, const char *text);
/* A copy of the record that may be changed until the process ends; NULL if there is no room. */
void *recorder_keep(RecordKind kind, const void *record, size_t size);
void recorder_describe(bool is_on_cpu, bool is_counted, const char *card);
