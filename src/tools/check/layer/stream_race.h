#pragma once

#include "tools/check/layer/task.h"

/* Reports what two tasks that nothing orders have both touched. Both must have ended. */
void stream_race_compare(const Task *a, const Task *b);
