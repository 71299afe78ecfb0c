#include "libs/fft/reuse.h"

#include <string.h>

#include "base/random.h"
#include "libs/common/device.h"

static Lock lock;
static struct {
    const void *input;
    uint64_t sample;
} recent[8];
static size_t notes;

uint64_t reuse_sample(const void *input, const Layout *layout)
{
    enum { SAMPLES = 64 };
    const size_t count = layout_count(layout), step = count / SAMPLES | 1;
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i += step) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)input + layout_offset(layout, i),
               min_u64(layout->element_size, sizeof bits));
        digest = scramble(digest ^ bits);
    }
    return digest;
}

void reuse_note_overwritten(const void *input, uint64_t sample)
{
    lock_acquire(&lock);
    size_t place = notes++ % ARRAY_LEN(recent);
    recent[place].input = input;
    recent[place].sample = sample;
    lock_release(&lock);
}

void reuse_check(const char *function, const void *input, uint64_t sample)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    bool is_reused = false;
    lock_acquire(&lock);
    for (size_t i = 0; i < ARRAY_LEN(recent); i++)
        is_reused |= recent[i].input == input && recent[i].sample == sample;
    lock_release(&lock);
    if (is_reused && !atomic_flag_test_and_set(&said))
        library_say("%s: the input was overwritten by an earlier complex-to-real transform, as it "
                    "is on a GPU; copy the spectrum first if you need it again",
                    function);
}
