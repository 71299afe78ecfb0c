/* The kinds of work that move or write memory. */
#pragma once

#include "driver/cpu/sched/work.h"

WorkCheck copy_check, fill_check, value_check;
WorkStart copy_start, fill_start, value_start;
