/* Memory accesses made lane by lane: all of generic code's, so that it is quick to assemble and
 * its faults are exact, and whatever specialised code cannot do as a vector. */
#pragma once

#include "format/cubin/cubin.h"

CubinAccessor exec_access;
