/* The usual access of specialised code: see HookRuns. */
#pragma once

#include "format/cubin/cubin.h"

CubinService service_check_runs;
