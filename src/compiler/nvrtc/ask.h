#pragma once

#include "base/text.h"

/* The whole reply to a request: from the cache while the files that it read are unchanged, else
 * from the compiler. Where there is no compiler, the last reply that one gave to this request, on
 * whichever machine filled the cache. */
Text ask_compiler(Arena *arena, const Text *request);
