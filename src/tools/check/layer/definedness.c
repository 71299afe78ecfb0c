#include "tools/check/layer/definedness.h"

#include "tools/check/layer/bounds.h"
#include "tools/check/layer/move.h"
#include "tools/check/layer/permits.h"
#include "tools/check/layer/shadow.h"

uint32_t definedness_report_use(const Block *block, uint32_t lanes, const uint64_t *shadows,
                                uint64_t bits, const char *use)
{
    uint32_t undefined = 0;
    FOR_EACH_LANE (lane, lanes)
        undefined |= (uint32_t)((shadows[lane] & bits) != 0) << lane;
    if (undefined)
        origin_report_use(shadows[trailing_zeros(undefined)],
                          block_place(block, block->context->site), block->launch->task->order,
                          (uint64_t)__builtin_popcount(undefined), use);
    return undefined;
}

static bool is_managed(const Target *target)
{
    return target->use && target->use->object->memory == MEMORY_MANAGED &&
           check_wants(CHECK_UNINITIALIZED);
}

/* A variable is searched at most once between barriers. */
bool definedness_review_shared(const Block *block, Target *target)
{
    const uint8_t *shadow = block->shared_shadow + (target->start - block->shared_start);
    bool is_worth_it = block->barrier_at &&
                       (target->era < block->first_era || target->reviewed_at != block->barrier_at);
    target->is_defined =
        is_worth_it && shadow_span(shadow, target->size, STORED_DEFINED) == target->size;
    target->era = block->shared_era;
    target->reviewed_at = block->barrier_at;
    return target->is_defined;
}

static uint64_t element_bits(const Access *access)
{
    return low_bits(8 * access->how.element_bytes);
}

static const char *advise(const Target *target)
{
    if (target->use && target->use->object->kind == OBJECT_ARRAY)
        return "a new array is not cleared; fill all of it with a copy, whose width is in bytes, "
               "or "
               "through a surface; each level of a mipmap must be filled by itself";
    if (target->use)
        return "new memory is not cleared; fill it with cudaMemset or cudaMemcpy, and check that "
               "the kernel which should write it covers every element";
    if (target->area == AREA_LOCAL)
        return "a local variable starts with rubbish; give it a value where it is declared, as in "
               "'float sum = 0' or 'int parts[8] = {}'";
    return "shared memory starts with rubbish in every block; write each element that is read, "
           "including those of threads beyond the end of the data";
}

static uint8_t origin_here(const Access *access, uint32_t lane)
{
    const Block *block = access->block;
    const Task *task = block->launch->task;
    const Target *target = access->target;
    Place place = block_place(block, block->context->site);
    uint8_t number = origin_find(place, task->order);
    if (number)
        return number;
    Draft scratch = {0};
    uint32_t thread = block_thread(block, lane);
    int64_t offset = bounds_offset(target, thread, access_address(access, lane));
    Origin origin = {CHECK_UNINITIALIZED,
                     place,
                     task->order,
                     task->stack,
                     block_culprit(block, thread),
                     arena_printf(&scratch.arena, "a thread %s %s %s %s, which nothing has written",
                                  access_verb(access->how),
                                  draft_amount(&scratch, access->bytes, "byte"),
                                  describe_position(&scratch, offset, access->bytes, target->size),
                                  bounds_describe(&scratch, target)),
                     advise(target),
                     target->use ? target->use->object : NULL};
    number = origin_add(&origin);
    arena_free(&scratch.arena);
    return number;
}

/* A whole variable that was never set cannot be padding, so even to store a copy of it is a use. */
static bool is_whole_variable(const Access *access, uint64_t shadow)
{
    const Target *target = access->target;
    return target->area == AREA_LOCAL && target->size == access->how.element_bytes &&
           shadow == (EACH_BYTE(SHADOW_UNWRITTEN) & element_bits(access));
}

static void name_origins(const Access *access, uint64_t *row)
{
    uint8_t origin = 0;
    FOR_EACH_LANE (lane, access->lanes) {
        uint8_t *bytes = (uint8_t *)&row[lane];
        uint8_t mark = is_whole_variable(access, row[lane]) ? SHADOW_COMPUTED : 0;
        for (size_t i = 0; row[lane] && i < access->how.element_bytes; i++) {
            if (bytes[i] != SHADOW_UNWRITTEN)
                continue;
            origin = origin ? origin : origin_here(access, lane);
            bytes[i] = origin | mark;
        }
    }
}

/* Gives what the shadows would hold, if managed memory had any. */
static void compare_with_pattern(const Access *access, CubinLanes *rows)
{
    size_t size = access->how.element_bytes;
    for (size_t i = 0; i < access->how.count; i++) {
        FOR_EACH_LANE (lane, access->lanes) {
            uint64_t address =
                (access_address(access, lane) + i * size) & ~(uint64_t)(WORD_BYTES - 1);
            const uint32_t *words = tool_real_address(address);
            uint64_t stored = words[0] == UNWRITTEN_PATTERN ? 0 : EACH_BYTE(STORED_DEFINED) >> 32;
            if (size > WORD_BYTES && words[1] != UNWRITTEN_PATTERN)
                stored |= EACH_BYTE(STORED_DEFINED) << 32;
            rows[i][lane] = stored & element_bits(access);
        }
    }
}

static VECTORISED uint64_t decode_row(uint64_t *row, uint32_t lanes, uint64_t bits)
{
    uint64_t any = 0, key = EACH_BYTE(STORED_DEFINED) & bits;
    if (lanes == UINT32_MAX)
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            any |= row[lane] ^= key;
    else
        FOR_EACH_LANE (lane, lanes)
            any |= row[lane] ^= key;
    return any;
}

/* False, leaving the rows alone, if it is known that all is defined. */
static bool fetch_shadows(const Access *access, CubinLanes *rows)
{
    if (is_managed(access->target))
        compare_with_pattern(access, rows);
    else if (definedness_is_whole(access))
        return false;
    else
        move_in(access, rows, definedness_shift(access));
    for (size_t i = 0; i < access->how.count; i++)
        if (decode_row(rows[i], access->lanes, element_bits(access)))
            name_origins(access, rows[i]);
    return true;
}

void definedness_load(const Access *access)
{
    fetch_shadows(access, access->values + HOOK_DATA + access->how.count);
}

static void define(const Access *access)
{
    if (!definedness_is_whole(access))
        move_fill(access, STORED_DEFINED, definedness_shift(access));
}

void definedness_update(const Access *access)
{
    CubinLanes shadows;
    if (access->how.atomic != CUBIN_ATOMIC_EXCH && fetch_shadows(access, &shadows))
        definedness_report_use(access->block, access->lanes, shadows, UINT64_MAX,
                               "goes into an atomic operation");
    define(access);
}

/* False if the memory keeps no shadow. */
static bool taint(const Access *access)
{
    Block *block = access_owner(access);
    const Target *target = access->target;
    if (target->area == AREA_GLOBAL && target->use->object->contents.shadow) {
        contents_taint(target->use->object);
    } else if (target->area == AREA_SHARED) {
        block->shared_era++;
        permits_review(block);
    } else if (target->area != AREA_LOCAL) {
        return false;
    }
    return true;
}

static VECTORISED uint64_t any_in_rows(const CubinLanes *rows, size_t count)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            any |= rows[i][lane];
    return any;
}

/* Encodes the shadows for memory. Returns whether any is not defined. */
static bool encode_rows(const Access *access, const CubinLanes *given, CubinLanes *rows)
{
    uint64_t bits = element_bits(access), any = 0;
    for (size_t i = 0; i < access->how.count; i++) {
        /* A copy is harmless, but a result that leaves the block was meant to be used. */
        uint32_t reported = 0;
        if (access->target->area == AREA_GLOBAL)
            reported = definedness_report_use(access->block, access->lanes, given[i],
                                              bits & EACH_BYTE(SHADOW_COMPUTED),
                                              "goes into a result that is stored");
        FOR_EACH_LANE (lane, access->lanes) {
            uint64_t shadow = reported >> lane & 1 ? 0 : given[i][lane] & bits;
            rows[i][lane] = shadow ^ EACH_BYTE(STORED_DEFINED);
            any |= shadow;
        }
    }
    return any;
}

void definedness_store(const Access *access)
{
    const CubinLanes *given = access->values + HOOK_DATA + access->how.count;
    CubinLanes rows[8];
    if (access->how.has_shadows && any_in_rows(given, access->how.count) &&
        encode_rows(access, given, rows) && taint(access))
        move_out(access, access->lanes, rows, definedness_shift(access));
    else
        define(access);
}
