#pragma once

#include <nvrtc.h>

#include "base/diag.h"

/* Adds the products to the reply. Messages go to `diag` and to stderr. Changes the working folder.
 */
nvrtcResult rtc_compile(Arena *arena, Diag *diag, const Text *request, Text *reply);
