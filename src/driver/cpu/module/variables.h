/* A module's variables, strings and tables, in its context's memory. */
#pragma once

#include "driver/cpu/module/module.h"

/* Fills in module->symbols, and gives each variable its initial value. All or nothing. */
CUresult variables_place(Module *module);
/* All but the managed variables that it shares, which go when their holder is disposed of. */
void variables_free(Module *module);
void variables_dispose(Module *module);
/* A module that was just loaded takes the managed variables of an earlier one of the same image.
 * False if that is gone. For one thread at a time. */
bool variables_share_managed(Module *module, Module *earlier);
