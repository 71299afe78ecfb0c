#include "format/cubin/services.h"

#define AS_INFO(id, text, flags) [CUBIN_SERVICE_##id] = {text, flags},
const CubinServiceInfo cubin_service_info[CUBIN_SERVICE_COUNT] = {CUBIN_SERVICES(AS_INFO)};
