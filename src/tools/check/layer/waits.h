/* The calls in which the host waits for work, and those that make streams. */
#pragma once

#include "driver/table.h"

void waits_wrap(DriverTable *table);
