#include "tools/check/layer/images.h"

#include <inttypes.h>

#include "kernel_rt/image/image.h"
#include "tools/check/layer/access.h"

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

/* ---- Textures ---- */

static void check_texels(CubinContext *context, uint32_t lanes, HookImage hook,
                         const CubinLanes *values, CubinLanes *shadows)
{
    const Image *image = image_of_lane(context, values, trailing_zeros(lanes), false);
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
        const Image *image = image_of_lane(context, values, lane, true);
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
