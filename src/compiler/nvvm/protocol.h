/* What libNVVM and heddle-nvvm agree on. The request, on stdin, is a message of modules and
 * options. The PTX goes to stdout, the log to stderr, and the exit status is an nvvmResult. */
#pragma once

#include <nvvm.h>
#include <string.h>

#include "compiler/nvrtc/message.h"

/* The library adds this to the user's options. */
#define NVVM_OPTION_CHECK "-heddle-check"

enum { NVVM_IR_MAJOR = 2, NVVM_IR_MINOR = 0, NVVM_DEBUG_MAJOR = 3, NVVM_DEBUG_MINOR = 2 };

static inline bool is_bitcode(Field module)
{
    enum { MAGIC_SIZE = 4 };
    return module.size >= MAGIC_SIZE && (memcmp(module.bytes, "BC\xc0\xde", MAGIC_SIZE) == 0 ||
                                         memcmp(module.bytes, "\xde\xc0\x17\x0b", MAGIC_SIZE) == 0);
}
