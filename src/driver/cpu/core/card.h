/* The card whose compute capability and limits the CPU presents. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct CardModel {
    const char *name; /* as HEDDLE_EMULATE spells it */
    uint32_t arch;
    uint32_t shared_opt_in_bytes, sm_shared_bytes;
    uint32_t sm_count; /* of the real card */
    bool has_clusters, has_tensor_maps;
} CardModel;

const CardModel *card_model(void);
/* Fixes the choice. False if no card has that name. */
bool card_choose(const char *name);
/* Unless the choice is fixed, moves on to the latest card that is no later than such code. */
void card_suit(uint32_t arch);
