/* The assembler's part in the cache, for work that the program which asked for it may not live to
 * see: see heddle-as --cache. */
#pragma once

#include "base/text.h"
#include "format/cache/cache.h"

typedef enum ClaimResult {
    CLAIM_ASSEMBLE,  /* and then pass the result to cache_fulfil */
    CLAIM_FOUND,     /* another assembler has made it, and `cubin` holds it */
    CLAIM_ABANDONED, /* another assembler is making it, and our program has ended */
} ClaimResult;

/* Waits a while for any other assembler that is making the same entry. */
ClaimResult as_claim(const Digest *key, CacheClaim *claim, Text *cubin);
