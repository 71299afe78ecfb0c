/* The kinds of work that compute. */
#pragma once

#include "driver/cpu/sched/work.h"

WorkCheck kernel_check;
WorkStart kernel_start, library_start;
