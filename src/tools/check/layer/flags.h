/* Flags and locks, through which threads hand data over.
 *
 * A volatile or atomic write puts in a flag what its warp's fences have released. A volatile or
 * atomic read of the flag acquires that, for the whole warp. The reader needs no fence of its own,
 * since NVIDIA's manual does without one. A thread that takes a lock does need one. */
#pragma once

#include "tools/check/layer/access.h"

void flags_fence(Block *block, uint32_t lanes, HookFence fence);
/* Before any access of a kernel that has fences. */
void flags_note_access(const Access *access);

/* After an ordered access. These need the launch's flag lock. */
void flags_publish(const Access *access);
void flags_acquire(const Access *access);

void flags_end_launch(Launch *launch);
