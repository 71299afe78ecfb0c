#pragma once

#include "driver/table.h"

/* Wraps the entries that a capture may refuse. */
void capture_guard(DriverTable *table);
