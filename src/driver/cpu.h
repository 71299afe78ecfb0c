/* The CPU's filling of the table. */
#pragma once

#include "driver/table.h"

void cpu_fill(DriverTable *table);
/* Maps the code of a fatbin that was built with -G, before main. A debugger that has not seen a
 * kernel's lines moves a breakpoint on one to the next line of host code. */
void cpu_show_to_debugger(const void *image);
/* Makes the CPU present a card that can run this fatbin, which is one of the program's own. */
void cpu_suit_card(const void *image);
