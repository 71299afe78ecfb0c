/* What can be known of a kernel's accesses before it runs: which of them synchronise, and which
 * cannot race. */
#pragma once

#include "assembler/instrument/provenance.h"
#include "format/cubin/check_hooks.h"

typedef struct AccessRole {
    HookStrength strength;
    bool polls; /* a loop on its result may be waiting for another thread */
    bool steers, has_no_rival, may_signal, is_pretest, may_be_shared; /* see HookAccess */
} AccessRole;

typedef struct Roles {
    AccessRole *accesses; /* by IrInst.id */
    IrInsts written;      /* the parameters and variables through which global memory is written */
    bool writes_anywhere; /* or through others too */
    bool has_fences, has_phases; /* see HookKernel */
} Roles;

/* Whether it is one of the program's own accesses to memory that threads can write or share. */
bool roles_is_checked(const IrInst *inst);
bool roles_releases(const IrInst *inst);

Roles roles_find(Provenance *provenance);
