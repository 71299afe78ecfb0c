#pragma once

#include "base/diag.h"

/* Turns an object file into a shared object, in place. It makes no file on any disk. */
bool as_link(Diag *diag, Text *object);
