/* The functions of nvJitLink that Heddle lacks. */
#include <nvJitLink.h>

#include "libs/stand_ins/symbols.h"

/* nvJitLink has no status for "not supported". */
#define X(name) LACKING(name, NVJITLINK_ERROR_INTERNAL)
// clang-format off
X(nvJitLinkGetLinkedLTOIR) X(nvJitLinkGetLinkedLTOIRSize)
    // clang-format on
