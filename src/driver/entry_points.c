/* The exported cu* functions: each is a jump through the table. */
#include "driver/table.h"

atomic_bool driver_was_called_directly;
_Thread_local bool driver_submits_late;

#define AS_ENTRY_POINT(name, suffix, ...)                \
    CUresult name(DRIVER_PARAMS(__VA_ARGS__))            \
    {                                                    \
        if (!driver_was_called_directly)                 \
            driver_was_called_directly = true;           \
        return driver()->name(DRIVER_ARGS(__VA_ARGS__)); \
    }
DRIVER_API(AS_ENTRY_POINT)

CUresult cuCtxSynchronize_v2(CUcontext context)
{
    if (!context)
        return cuCtxSynchronize();
    CUresult status = cuCtxPushCurrent(context);
    if (status)
        return status;
    status = cuCtxSynchronize();
    cuCtxPopCurrent(NULL);
    return status;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    if (!context)
        return cuCtxGetDevice(device);
    CUresult status = cuCtxPushCurrent(context);
    if (status)
        return status;
    status = cuCtxGetDevice(device);
    cuCtxPopCurrent(NULL);
    return status;
}
