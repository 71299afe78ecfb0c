/* What each process that uses the CPU device shows to `heddle smi`. The record is a file in memory
 * that others find through /proc, so it vanishes with its process, however that ends. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "driver/cpu/core/device.h"

enum { USAGE_VERSION = 1 };

/* Devices are numbered as before CUDA_VISIBLE_DEVICES. */
typedef struct Usage {
    _Atomic uint32_t version;
    _Atomic uint32_t busy_workers; /* at this instant: sample it for utilisation */
    _Atomic uint32_t contexts[DEVICE_MAX_COUNT];
    _Atomic uint64_t memory[DEVICE_MAX_COUNT]; /* bytes */
} Usage;

/* This process's. Never NULL. */
extern Usage *usage;
void usage_publish(void);

typedef struct ProcessUsage {
    pid_t pid;
    const Usage *usage; /* live */
    ino_t file;
} ProcessUsage;

/* The other processes that the caller may inspect. */
size_t usage_list(ProcessUsage *list, size_t capacity);
void usage_list_close(ProcessUsage *list, size_t count);
