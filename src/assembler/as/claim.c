#include "assembler/as/claim.h"

#include "base/os/process.h"
#include "base/os/thread.h"

enum {
    SECONDS_AFTER_PROGRAM = 60,
    POLL_NS = 10000000,
    MOST_POLLS = 1000, /* the other may have been stopped */
};

static bool read_entry(const Digest *key, Text *cubin)
{
    CacheEntry entry;
    if (!cache_get(key, &entry))
        return false;
    text_append(cubin, entry.data, entry.size);
    cache_close(&entry);
    return true;
}

ClaimResult as_claim(const Digest *key, CacheClaim *claim, Text *cubin)
{
    process_outlive_caller(SECONDS_AFTER_PROGRAM);
    cache_claim_open(key, claim);
    unsigned polls = 0;
    for (; !cache_claim_try(claim) && polls < MOST_POLLS; polls++) {
        if (process_caller_has_ended())
            return CLAIM_ABANDONED;
        sleep_ns(POLL_NS);
    }
    if (!polls || !read_entry(key, cubin))
        return CLAIM_ASSEMBLE;
    cache_fulfil(claim, NULL, 0);
    return CLAIM_FOUND;
}
