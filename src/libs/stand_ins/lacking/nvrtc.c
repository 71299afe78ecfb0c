/* The functions of NVRTC that Heddle lacks. */
#include <nvrtc.h>

#include "libs/stand_ins/symbols.h"

/* NVRTC has no status for "not supported". */
#define X(name) LACKING(name, NVRTC_ERROR_INTERNAL_ERROR)
// clang-format off
X(nvrtcGetBundledHeadersInfo) X(nvrtcGetPCHHeapSize) X(nvrtcGetPCHHeapSizeRequired)
X(nvrtcGetTileIR) X(nvrtcGetTileIRSize) X(nvrtcInstallBundledHeaders) X(nvrtcRemoveBundledHeaders)
X(nvrtcSetPCHHeapSize)
    // clang-format on
