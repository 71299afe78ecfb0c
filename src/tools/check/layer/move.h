/* Moves an access's data between its lanes and memory, or a shadow of memory. */
#pragma once

#include "tools/check/layer/access.h"

/* From the access's addresses to real ones. */
static inline uint64_t move_shift(const Access *access)
{
    const Use *use = access->target->use;
    return use && use->object->memory == MEMORY_REGISTERED ? 0 : tool_space.bias;
}

/* `rows` has a row for each element. A lane's bytes are at its address plus `shift`. */
void move_in(const Access *access, CubinLanes *rows, uint64_t shift);
void move_out(const Access *access, uint32_t lanes, const CubinLanes *rows, uint64_t shift);
/* Sets the bytes of every lane. */
void move_fill(const Access *access, uint8_t byte, uint64_t shift);

/* These make the access itself, for some of its lanes. */
void move_ordered(const Access *access, uint32_t lanes);
void move_store(const Access *access, uint32_t lanes);
/* Whether a lane's store would leave memory as it is. */
bool move_changes_nothing(const Access *access, uint32_t lane);
