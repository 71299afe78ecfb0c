/* NVML's answers for the CPU devices. They are those of `heddle smi`, which runs as a program: NVML
 * shows every device, and must not start CUDA in a process that may yet fork. */
#pragma once

#include <nvml.h>

/* Reads what does not change. For one thread at a time. */
nvmlReturn_t cpu_nvml_start(void);

#define AS_CPU_PROTOTYPE(name, ...) __typeof__(name) cpu_##name;
__HEDDLE_NVML_ON_ANY_DEVICE(AS_CPU_PROTOTYPE)
#undef AS_CPU_PROTOTYPE
