/* Describes work on a device, in the same way for both kinds. */
#pragma once

#include "driver/table.h"
#include "tools/prof/model/activity.h"

/* Reads --kernels. `table` is the one beneath the profiler. */
void work_prepare(const DriverTable *table);

/* Each of these completes an activity that has its device, context and stream, but for its times.
 */

/* False if --kernels leaves this launch out. */
bool work_describe_kernel(Activity *activity, const char *symbol,
                          const CUDA_KERNEL_NODE_PARAMS *params);
/* `storage_of` is asked about every pointer. */
void work_describe_copy(Activity *activity, const CUDA_MEMCPY3D *copy,
                        Storage (*storage_of)(CUdeviceptr));
void work_describe_fill(Activity *activity, Storage storage, uint64_t bytes);
void work_describe_other(Activity *activity, const char *name);

/* A stream's number, as activities have it. */
uint32_t work_stream_id(CUstream stream);
