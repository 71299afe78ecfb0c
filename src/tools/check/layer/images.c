#include "tools/check/layer/images.h"

#include <inttypes.h>

#include "kernel_rt/image/image.h"
#include "tools/check/layer/api_call.h"
#include "tools/check/layer/bounds.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/quiet.h"
#include "tools/check/layer/race.h"

enum { COMPONENTS = 4 };

static CubinService *plain_texture, *plain_load, *plain_store;

static uint64_t device_address(const char *texel)
{
    return (uintptr_t)texel - tool_space.bias;
}

static void aim(CubinLanes *access, uint32_t lane, const Image *image, const char *texel)
{
    access[HOOK_ADDRESS][lane] = device_address(texel);
    /* Each level of a mipmap is an allocation of its own, which the address finds. */
    access[HOOK_ROOT][lane] = image->level_count > 1 ? 0 : device_address(image->levels[0].texels);
}

static bool is_in_device_memory(const char *texel)
{
    return texel && tool_range_has(tool_space.all, device_address(texel));
}

/* The lanes that use the same object as the first. */
static uint32_t lanes_alike(const CubinLanes *values, uint32_t lanes)
{
    uint32_t alike = 0;
    const uint64_t *handles = values[CUBIN_IMAGE_HANDLE];
    FOR_EACH_LANE (lane, lanes)
        alike |= (uint32_t)(handles[lane] == handles[trailing_zeros(lanes)]) << lane;
    return alike;
}

/* ---- Objects that are gone ---- */

static DriverTable inner;
static Lock lock;
static Arena arena;
static Map ends = {.arena = &arena}; /* from a handle to the Deed that last destroyed it */

static CUresult note_end(uint64_t handle, CUresult status)
{
    Deed deed = api_call_deed();
    lock_acquire(&lock);
    Deed *known = status ? NULL : map_get(&ends, &handle, sizeof handle);
    if (known)
        *known = deed;
    else if (!status)
        map_put(&ends, &handle, sizeof handle, arena_copy(&arena, &deed, sizeof deed));
    lock_release(&lock);
    return status;
}

static CUresult checked_destroy_texture(CUtexObject texture)
{
    return note_end(texture, inner.cuTexObjectDestroy(texture));
}

static CUresult checked_destroy_surface(CUsurfObject surface)
{
    return note_end(surface, inner.cuSurfObjectDestroy(surface));
}

void images_wrap(DriverTable *table)
{
    inner = *table;
    table->cuTexObjectDestroy = checked_destroy_texture;
    table->cuSurfObjectDestroy = checked_destroy_surface;
}

static void report_absent(Block *block, uint32_t lane, uint64_t handle, const char *what)
{
    lock_acquire(&lock);
    const Deed *known = map_get(&ends, &handle, sizeof handle);
    Deed end = known ? *known : (Deed){0};
    lock_release(&lock);
    CheckKind kind = known ? CHECK_USE_AFTER_FREE : CHECK_OUT_OF_BOUNDS;
    block->launch->has_reported_fault = check_wants(kind);
    Draft draft;
    if (!finding_begin(&draft, block_topic(block, kind), 1))
        return;
    if (known)
        finding_say(&draft, "a thread uses a %s object that was destroyed", what);
    else
        finding_say(&draft, "a thread uses 0x%" PRIx64 ", which is no %s object", handle, what);
    finding_blame(&draft, block_culprit(block, block_thread(block, lane)));
    if (known)
        finding_note(&draft, end.place, "%s destroyed it here", end.call);
    block_end_finding(block, &draft,
                      known ? "destroy the object only after the last launch that uses it has ended"
                            : "check that the object was created, and that the call succeeded");
}

/* The launch faults if there is none. */
static const Image *checked_image(CubinContext *context, const CubinLanes *values, uint32_t lane,
                                  bool is_surface)
{
    uint64_t handle = values[CUBIN_IMAGE_HANDLE][lane];
    const Image *image = image_find(handle, is_surface);
    if (image)
        return image;
    report_absent(block_of(context), lane, handle, is_surface ? "surface" : "texture");
    return image_of_lane(context, values, lane, is_surface);
}

/* ---- Textures ---- */

static void report_stale(const Access *access, uint32_t lane, Stamp write)
{
    const Block *block = access->block;
    Topic topic = block_topic(block, CHECK_RACE);
    topic.rival = block_place(block, launch_spot(block->launch, write)->site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft,
                "a texture reads byte %" PRId64 " of %s, and may miss a write from the same launch",
                bounds_offset(access->target, 0, access_address(access, lane)),
                bounds_describe(&draft, access->target));
    finding_blame(&draft, block_culprit(block, block_thread(block, lane)));
    finding_rival(&draft, "it is written here");
    block_end_finding(
        block, &draft,
        "a texture has a cache of its own, which no barrier or fence refreshes; read "
        "through a pointer, or write to a second array and swap the two between launches");
}

/* A write that nothing orders has been reported as an ordinary race. */
static void check_staleness(const Access *access)
{
    const Block *block = access->block;
    const Target *target = access->target;
    if (!target->use || !race_is_possible(access))
        return;
    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t address = access_address(access, lane);
        if (address - target->start >= target->size)
            continue;
        Stamp write = stamp_peek(cells_at(access, address).writes);
        bool covers_texel = write >> (STAMP_BYTES_SHIFT + address % WORD_BYTES) & 1;
        if (covers_texel && ordering_precedes(block, block_thread(block, lane), write))
            report_stale(access, lane, write);
    }
}

static void check_texels(CubinContext *context, uint32_t lanes, HookImage hook,
                         const CubinLanes *values, CubinLanes *shadows)
{
    const Image *image = checked_image(context, values, trailing_zeros(lanes), false);
    unsigned channel_bytes = image->texel_bytes / image->channels;
    if (!is_power_of_two(image->channels) || !is_power_of_two(channel_bytes) || channel_bytes > 4)
        return;
    CubinLanes access[HOOK_DATA + 2 * COMPONENTS] = {0};
    uint32_t inside = 0;
    FOR_EACH_LANE (lane, lanes) {
        const char *texel = texture_nearest_texel(image, hook.own, values, lane);
        inside |= (uint32_t)is_in_device_memory(texel) << lane;
        aim(access, lane, image, texel);
    }
    HookAccess how = {0};
    how.kind = CUBIN_LOAD;
    how.element_bytes = channel_bytes;
    how.count = image->channels;
    how.spot = hook.spot;
    service_check_access(context, inside, how.imm, access);
    Block *block = block_of(context);
    check_staleness(&(Access){block, &block->targets[how.spot], how, inside, .values = access});
    for (unsigned i = 0; i < image->channels && !(hook.own & CUBIN_TEXTURE_GATHER); i++)
        FOR_EACH_LANE (lane, inside)
            shadows[i][lane] = access[HOOK_DATA + image->channels + i][lane];
}

static void service_checked_texture(CubinContext *context, uint32_t mask, uint64_t imm,
                                    CubinLanes *values)
{
    HookImage hook = {imm};
    CubinLanes shadows[COMPONENTS] = {0};
    for (uint32_t left = hook.is_checked ? mask : 0, lanes; left; left &= ~lanes)
        check_texels(context, lanes = lanes_alike(values, left), hook, values, shadows);
    plain_texture(context, mask, hook.own, values);
    if (hook.is_checked)
        memcpy(values + HOOK_TEXEL_SHADOWS, shadows, sizeof shadows);
}

/* ---- Surfaces ---- */

static void report_outside(Block *block, const CubinLanes *values, uint32_t lane, HookAccess how,
                           const Image *image)
{
    const ImageLevel *level = &image->levels[0];
    block->launch->has_reported_fault = check_wants(CHECK_OUT_OF_BOUNDS);
    Draft draft;
    if (!finding_begin(&draft, block_topic(block, CHECK_OUT_OF_BOUNDS), 1))
        return;
    finding_say(&draft,
                "a thread %s at byte %d of row %d in slice %d of a surface that has %" PRId64
                " bytes in a row, %s and %s",
                access_verb(how), (int32_t)values[CUBIN_IMAGE_X][lane],
                (int32_t)values[CUBIN_IMAGE_Y][lane],
                (int32_t)(values[CUBIN_IMAGE_Z][lane] | values[CUBIN_IMAGE_LAYER][lane]),
                level->width * image->texel_bytes,
                draft_amount(&draft, (uint64_t)level->height, "row"),
                draft_amount(&draft, (uint64_t)level->slices, "slice"));
    finding_blame(&draft, block_culprit(block, block_thread(block, lane)));
    block_end_finding(block, &draft,
                      "a surface's x counts bytes, and its y rows; guard the access, or pass "
                      "cudaBoundaryModeClamp or cudaBoundaryModeZero");
}

static void check_surface(CubinContext *context, uint32_t mask, HookImage hook,
                          CubinAccessKind kind, const CubinLanes *values, CubinLanes *shadows)
{
    unsigned bytes = hook.own >> CUBIN_SURFACE_BYTES_SHIFT;
    HookAccess how = {0};
    how.kind = kind;
    how.element_bytes = min_u32(bytes, sizeof(uint64_t));
    how.count = bytes / how.element_bytes;
    how.spot = hook.spot;
    CubinLanes access[HOOK_DATA + 2 * 2] = {0};
    uint32_t inside = 0;
    FOR_EACH_LANE (lane, mask) {
        const Image *image = checked_image(context, values, lane, true);
        /* A surface's x is aligned, or else the driver faults. */
        if (values[CUBIN_IMAGE_X][lane] % bytes)
            return;
        bool traps = !(hook.own & (CUBIN_SURFACE_CLAMP | CUBIN_SURFACE_ZERO));
        const char *element =
            surface_element(context, hook.own | (traps ? CUBIN_SURFACE_ZERO : 0), values, lane);
        if (traps && !element)
            report_outside(block_of(context), values, lane, how, image);
        inside |= (uint32_t)is_in_device_memory(element) << lane;
        aim(access, lane, image, element);
    }
    if (kind == CUBIN_STORE)
        memcpy(access + HOOK_DATA, values + CUBIN_SURFACE_DATA, how.count * sizeof *access);
    service_check_access(context, inside, how.imm, access);
    for (unsigned i = 0; kind == CUBIN_LOAD && i < how.count; i++)
        FOR_EACH_LANE (lane, inside)
            shadows[i][lane] = access[HOOK_DATA + how.count + i][lane];
}

static void service_checked_load(CubinContext *context, uint32_t mask, uint64_t imm,
                                 CubinLanes *values)
{
    HookImage hook = {imm};
    CubinLanes shadows[2] = {0};
    if (hook.is_checked)
        check_surface(context, mask, hook, CUBIN_LOAD, values, shadows);
    plain_load(context, mask, hook.own, values);
    if (hook.is_checked)
        memcpy(values + HOOK_TEXEL_SHADOWS, shadows, sizeof shadows);
}

static void service_checked_store(CubinContext *context, uint32_t mask, uint64_t imm,
                                  CubinLanes *values)
{
    HookImage hook = {imm};
    if (hook.is_checked)
        check_surface(context, mask, hook, CUBIN_STORE, values, NULL);
    plain_store(context, mask, hook.own, values);
}

void images_install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_texture = services[CUBIN_SERVICE_TEXTURE];
    plain_load = services[CUBIN_SERVICE_SURFACE_LOAD];
    plain_store = services[CUBIN_SERVICE_SURFACE_STORE];
    services[CUBIN_SERVICE_TEXTURE] = service_checked_texture;
    services[CUBIN_SERVICE_SURFACE_LOAD] = service_checked_load;
    services[CUBIN_SERVICE_SURFACE_STORE] = service_checked_store;
}
