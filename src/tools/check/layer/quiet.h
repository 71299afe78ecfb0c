/* The usual case of the race check: whole words that no other thread has used since the block's
 * last barrier. It is all inline, so that each caller's copy suits the CPU's vectors. */
#pragma once

#include "tools/check/layer/access.h"

/* ---- Stamps ---- */

/* Lane 0's, without its bytes. */
ALWAYS_INLINE Stamp stamp_of(const Access *access)
{
    const Block *block = access->block;
    HookAccess how = access->how;
    Spot *spot = &block->launch->spots[how.spot];
    if (!spot->site && how.spot != HOOK_LAST_SPOT) {
        spot->steers = how.steers;
        spot->is_pretest = how.is_pretest;
        spot->site = block->context->site;
    }
    return block->base | block->now << STAMP_TIME_SHIFT |
           (Stamp)block_thread(block, 0) << STAMP_THREAD_SHIFT |
           (Stamp)how.spot << STAMP_SPOT_SHIFT | (Stamp)how.strength << STAMP_STRENGTH_SHIFT |
           (how.kind == CUBIN_LOAD ? 0 : STAMP_WRITES);
}

ALWAYS_INLINE Stamp stamp_of_lane(Stamp stamp, size_t lane)
{
    return stamp + ((Stamp)lane << STAMP_THREAD_SHIFT);
}

ALWAYS_INLINE size_t word_in_history(const Target *target, uint64_t address)
{
    return (address - (target->start & -(uint64_t)HISTORY_ALIGNMENT)) / WORD_BYTES;
}

ALWAYS_INLINE Cells cells_at(const Access *access, uint64_t address)
{
    const Block *block = access_owner(access);
    const Target *target = access->target;
    if (target->use)
        return history_cells(&target->use->history, word_in_history(target, address));
    return (Cells){block->shared_stamps + (address - block->shared_start) / WORD_BYTES,
                   block->shared_words};
}

/* ---- Words ---- */

typedef struct Quiet {
    Stamp base, span; /* of the block's stamps from before the barrier */
    Stamp identity;   /* the fields that name a thread */
} Quiet;

ALWAYS_INLINE Quiet quiet_in(const Block *block)
{
    return (Quiet){block->base, block->barrier_at << STAMP_TIME_SHIFT,
                   STAMP_THREAD | ~low_bits(block->launch->block_shift)};
}

/* Free of branches, so that loops of it are vectorised. */
ALWAYS_INLINE int is_quiet(Quiet quiet, Stamp old, Stamp own)
{
    return (old == 0) | (old - quiet.base < quiet.span) | (((old ^ own) & quiet.identity) == 0);
}

ALWAYS_INLINE bool word_is_quiet(Quiet quiet, Stamp write, Stamp other, Stamp own)
{
    return is_quiet(quiet, write, own) & is_quiet(quiet, other, own) & !(other & STAMP_HAS_SECOND);
}

/* Words one after another. The first is the first of a lane, and each lane has 1 << `shift`. */
typedef struct Words {
    Stamp stamp; /* of the first */
    size_t count;
    unsigned shift;
} Words;

ALWAYS_INLINE Stamp stamp_of_word(Words words, size_t index)
{
    return stamp_of_lane(words.stamp, index >> words.shift);
}

ALWAYS_INLINE Words part_of(Words words, size_t first, size_t count)
{
    return (Words){stamp_of_word(words, first), count, words.shift};
}

ALWAYS_INLINE void write_stamps(Cells cells, Words words)
{
    Stamp *own = cells.writes + (words.stamp & STAMP_WRITES ? 0 : cells.stride);
    for (size_t i = 0; i < words.count; i++)
        own[i] = stamp_of_word(words, i);
}

ALWAYS_INLINE bool record_words(Cells cells, Quiet quiet, Words words)
{
    const Stamp *writes = cells.writes, *others = cells.writes + cells.stride;
    uint64_t loud = 0;
    for (size_t i = 0; i < words.count; i++)
        loud |= !word_is_quiet(quiet, writes[i], others[i], stamp_of_word(words, i));
    if (!loud)
        write_stamps(cells, words);
    return !loud;
}

/* Without a cluster, all stamps in shared memory are the block's own, so later ones are greater. */
ALWAYS_INLINE bool record_private_words(Cells cells, Quiet quiet, Words words)
{
    const Stamp *writes = cells.writes, *others = cells.writes + cells.stride;
    Stamp since = max_u64(quiet.base + quiet.span, 1), differences = 0;
    for (size_t i = 0; i < words.count; i++) {
        Stamp own = stamp_of_word(words, i);
        differences |= writes[i] >= since ? writes[i] ^ own : 0;
        differences |= others[i] >= since ? others[i] ^ own : others[i] & STAMP_HAS_SECOND;
    }
    bool is_loud = differences & (STAMP_THREAD | STAMP_HAS_SECOND);
    if (!is_loud)
        write_stamps(cells, words);
    return !is_loud;
}

/* ---- Lines ---- */

ALWAYS_INLINE bool run_is_quiet(Quiet quiet, Run old, Run own)
{
    quiet.identity |= 3 << STAMP_STRENGTH_SHIFT;
    return is_quiet(quiet, old, own);
}

/* For words within the line, from that place in it. */
ALWAYS_INLINE bool record_run(Line *line, size_t place, Quiet quiet, Words words)
{
    if (place && place + words.count != LINE_WORDS)
        return false;
    LineEnd end = place ? LINE_TAIL : LINE_HEAD;
    Run run = run_of(stamp_of_word(words, place ? words.count - 1 : 0), (uint32_t)words.count,
                     words.shift);
    Run *cell = words.stamp & STAMP_WRITES ? &line->writes[end] : &line->reads[end];
    Run write = stamp_peek(&line->writes[end]), read = stamp_peek(&line->reads[end]);
    Run far_write = stamp_peek(&line->writes[!end]), far_read = stamp_peek(&line->reads[!end]);
    if (max_u32(run_words(far_write), run_words(far_read)) > LINE_WORDS - words.count)
        return false;
    if (write | read) {
        bool covers_last = run_words(words.stamp & STAMP_WRITES ? write : read) <= words.count;
        if (!covers_last || !run_is_quiet(quiet, write, run) || !run_is_quiet(quiet, read, run))
            return false;
    }
    stamp_poke(cell, run);
    return true;
}

ALWAYS_INLINE bool record_in_line(History *history, size_t word, Quiet quiet, Words words,
                                  bool suits_runs)
{
    Line *line = suits_runs ? history_line(history, word) : NULL;
    return (line && record_run(line, word % LINE_WORDS, quiet, words)) ||
           record_words(history_cells(history, word), quiet, words);
}

ALWAYS_INLINE bool record_in_history(History *history, size_t word, Quiet quiet, Words words)
{
    /* Lone lanes seldom fill a line, and their cells would come on top of it. */
    bool suits_runs = words.count >> words.shift > 1;
    size_t done = min_u64(words.count, -word % LINE_WORDS);
    if (done && !record_in_line(history, word, quiet, part_of(words, 0, done), suits_runs))
        return false;
    /* Whole lines have a loop of their own, in which most of the tests fold away. */
    size_t line = (word + done) / LINE_WORDS;
    for (; done + LINE_WORDS <= words.count; done += LINE_WORDS, line++)
        if (!record_in_line(history, line * LINE_WORDS, quiet, part_of(words, done, LINE_WORDS),
                            suits_runs))
            return false;
    return done == words.count ||
           record_in_line(history, line * LINE_WORDS, quiet,
                          part_of(words, done, words.count - done), suits_runs);
}

/* For plain lanes with whole words, one after another: records them if they plainly race with
 * nothing. If not, it may have recorded some. `stamp` is the first lane's. */
ALWAYS_INLINE bool quiet_record_span(const Access *access, Stamp stamp, uint64_t address,
                                     uint32_t lanes)
{
    const Target *target = access->target;
    Quiet quiet = quiet_in(access->block);
    unsigned shift = (unsigned)__builtin_ctz(access->bytes / WORD_BYTES);
    Words words = {stamp, (size_t)lanes << shift, shift};
    if (target->use)
        return record_in_history(&target->use->history, word_in_history(target, address), quiet,
                                 words);
    Cells cells = cells_at(access, address);
    if (access->block->cluster)
        return record_words(cells, quiet, words);
    /* The usual lengths get straight code. */
    if (!shift && lanes == WARP_SIZE)
        return record_private_words(cells, quiet, (Words){stamp, WARP_SIZE, 0});
    if (!shift && lanes == WARP_SIZE / 2)
        return record_private_words(cells, quiet, (Words){stamp, WARP_SIZE / 2, 0});
    return record_private_words(cells, quiet, words);
}
