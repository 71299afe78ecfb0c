/* A history that keeps runs must give each word the stamps that a plain array would. */
#include "base/random.h"
#include "support/test.h"
#include "tools/check/layer/quiet.h"

enum { WORDS = 3 * HISTORY_PAGE_WORDS, ROUNDS = 2000, SPANS = 12, BLOCK_SHIFT = 60 };

static uint64_t draws;

static size_t draw(size_t limit)
{
    return scramble(++draws) % limit;
}

/* Few threads, lengths and places, so that spans often meet, and often in the same threads. */
static Words draw_span(size_t *first)
{
    unsigned shift = draw(4) ? 0 : (unsigned)draw(4);
    size_t lanes = draw(2) ? WARP_SIZE >> draw(2) : 2 + draw(WARP_SIZE - 1);
    *first = 8 * draw(draw(2) ? 6 : (WORDS - 8 * WARP_SIZE) / 8);
    Stamp thread = draw(4) ? *first >> shift : draw(64);
    Stamp stamp = thread << STAMP_THREAD_SHIFT | (Stamp)draw(3) << STAMP_SPOT_SHIFT | STAMP_BYTES;
    return (Words){stamp | (draw(2) ? STAMP_WRITES : 0), lanes << shift, shift};
}

static bool agree(History *history, Cells plain, size_t first, size_t count)
{
    for (size_t word = 0; word < WORDS; word++) {
        Cells cells = history_cells(history, word);
        bool is_same = cells.writes[0] == plain.writes[word] &&
                       cells.writes[cells.stride] == plain.writes[plain.stride + word];
        if (!is_same && word - first >= count)
            return false;
    }
    return true;
}

/* It ends at the first refusal, which may leave a part of that span recorded. */
static bool run_round(void)
{
    static Stamp stamps[2 * WORDS];
    const Quiet quiet = {0, 0, STAMP_THREAD | ~low_bits(BLOCK_SHIFT)};
    Cells plain = {memset(stamps, 0, sizeof stamps), WORDS};
    History history = {0};
    history_begin(&history, (uint64_t)WORDS * WORD_BYTES);
    bool is_right = true;
    size_t first = 0, refused = 0;
    for (size_t i = 0; is_right && !refused && i < SPANS; i++) {
        Words words = draw_span(&first);
        bool is_allowed = record_words((Cells){stamps + first, WORDS}, quiet, words);
        is_right = record_in_history(&history, first, quiet, words) == is_allowed;
        refused = is_allowed ? 0 : words.count;
    }
    is_right = is_right && agree(&history, plain, first, refused);
    history_end(&history);
    return is_right;
}

TEST(runs_agree_with_plain_arrays)
{
    for (unsigned round = 0; round < ROUNDS; round++)
        CHECK(run_round());
}
