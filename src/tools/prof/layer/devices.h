/* Records what each kind of device does. */
#pragma once

#include "driver/table.h"

/* With `counts`, kernels are assembled with counters. */
void watch_cpu(bool counts);
void watch_gpu(DriverTable *table);
