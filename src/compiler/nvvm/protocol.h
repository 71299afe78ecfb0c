/* What libNVVM and heddle-nvvm agree on. The request, on stdin, is a message of modules and
 * options. The PTX goes to stdout, the log to stderr, and the exit status is an nvvmResult. */
#pragma once

#include <nvvm.h>

#include "compiler/nvrtc/message.h"

/* Options that the library adds to the user's. */
#define NVVM_OPTION_VERIFY "-heddle-verify-only"
#define NVVM_OPTION_CHECK "-heddle-check"

enum { NVVM_IR_MAJOR = 2, NVVM_IR_MINOR = 0, NVVM_DEBUG_MAJOR = 3, NVVM_DEBUG_MINOR = 2 };
