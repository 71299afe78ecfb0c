/* The stages of heddle-nvvm. */
#pragma once

#include "compiler/nvvm/protocol.h"
#include "compiler/ptxgen/ptxgen.h"

typedef struct {
    const char *arch; /* "compute_80" */
    unsigned optimisation, flushes_subnormals, precise_root, precise_division, fuses;
    unsigned max_registers;
    bool is_for_checker;
} Settings;

bool settings_read(Settings *settings, Diag *diag, const Text *request);

/* Reads the request's modules, and links them into the unit's. */
nvvmResult modules_link(Unit *unit, const Text *request);
/* Adds the functions of our libdevice that the unit calls. */
bool modules_add_libdevice(Unit *unit);

/* Turns what only NVVM IR has into LLVM's own IR. */
bool dialect_translate(Unit *unit);
/* Lets each multiplication be fused with an addition, as -fma=1 asks. */
void dialect_allow_fusion(Unit *unit);
void dialect_flush_subnormals(Unit *unit);
