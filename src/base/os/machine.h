/* What this process may use of the machine, within its affinity and its cgroup's limits. */
#pragma once

#include <sys/types.h>

#include "base/util.h"

/* For a process, or 0 for this one. At least 1. */
unsigned machine_cores(pid_t process);

uint64_t machine_memory_total(void);
/* What could be had now without swapping or waking the OOM killer. */
uint64_t machine_memory_available(void);

/* "AMD EPYC 7763 64-Core Processor"; empty where the kernel does not say. */
void machine_cpu_model(char *name, size_t capacity);
/* 0 where the kernel does not say. */
unsigned machine_cpu_khz(void);
/* Of the last level; 0 where the system does not say. */
uint64_t machine_cache_bytes(void);

/* Whether one is attached to this process now. */
bool machine_has_debugger(void);

/* This process's rank, as an MPI launcher or Slurm gave it; -1 under neither. */
int machine_mpi_rank(void);

/* Reads "4096", "512K", "64M", "1.5G" or "2GiB": the units are powers of 1024. */
bool parse_size(const char *text, uint64_t *bytes);
