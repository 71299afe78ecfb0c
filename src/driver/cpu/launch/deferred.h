/* Asynchronous copies under a shuffled schedule: see format/cubin/deferred.h. */
#pragma once

#include "driver/cpu/launch/grid.h"

CubinService service_defer;
/* For a block whose threads have all finished: makes the copies that none of them waited for. */
void deferred_finish(BlockContext *block);
