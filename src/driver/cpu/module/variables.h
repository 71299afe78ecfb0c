/* A module's variables, strings and tables, in its context's memory. */
#pragma once

#include "driver/cpu/module/module.h"

/* Fills in module->symbols, and gives each variable its initial value. All or nothing. */
CUresult variables_place(Module *module);
/* All but the managed variables that it shares, which go when their holder is disposed of. */
void variables_free(Module *module);
void variables_dispose(Module *module);
