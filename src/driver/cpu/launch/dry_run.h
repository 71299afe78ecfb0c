/* Specialised code does not know which thread it is running, nor a canary who overwrote it. To
 * place such a fault, the blocks run
 * again in generic code, as a dry run: what they write goes to private copies of memory. */
#pragma once

#include "format/cubin/cubin.h"

typedef struct DryRun DryRun;

/* NULL if there is no memory. */
DryRun *dry_run_begin(const CubinLaunch *launch);
/* What the blocks must be given in place of the real launch. */
const CubinLaunch *dry_run_launch(const DryRun *run);
void dry_run_end(DryRun *run);
