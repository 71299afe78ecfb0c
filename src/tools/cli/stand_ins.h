/* Puts NVIDIA's library names, and the adapters for Python's CUDA packages, in the environment of
 * the programs that this process will start. */
#pragma once

#include "base/arena.h"

/* NVIDIA's names lead to Heddle if the CPU is the device. Otherwise they are left to NVIDIA. */
void stand_ins_offer(Arena *arena);

/* Takes our ptxas off PATH. */
void stand_ins_hide_programs(Arena *arena);
