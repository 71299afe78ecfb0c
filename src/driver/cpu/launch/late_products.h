/* The products that a block's warps have not waited for yet: see format/cubin/deferred.h. */
#pragma once

#include "driver/cpu/launch/grid.h"

CubinService service_defer_product;
/* For a block that is over. */
void late_products_forget(BlockContext *block);
