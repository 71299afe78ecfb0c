/* The card whose compute capability and limits the CPU presents. */
#pragma once

#include "gpu/card.h"

const GpuCard *card_model(void);
/* Whether HEDDLE_EMULATE chose it. Then the device has all of the card's figures; otherwise it has
 * this machine's, where there are any. */
bool card_is_emulated(void);
/* The latest architecture whose code the device takes. */
uint32_t card_code_arch(void);

/* Fixes the choice. False if no card has that name. */
bool card_choose(const char *name);
/* Unless the choice is fixed, moves on to the latest card that is no later than such code. */
void card_suit(uint32_t arch);
