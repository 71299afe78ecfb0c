/* Barriers and warp operations: whether the right threads come to them. */
#pragma once

#include "tools/check/layer/launch.h"

extern const ExecObserver sync_point_observer;

CubinService service_check_barrier, service_check_members, service_check_shuffled,
    service_check_bypass, service_check_fence;
