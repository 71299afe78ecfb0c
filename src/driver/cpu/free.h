#pragma once

#include "driver/cpu/sched/work.h"

/* For WORK_FREE. */
WorkStart free_in_order;
