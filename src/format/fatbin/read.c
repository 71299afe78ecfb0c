#include "format/fatbin/layout.h"

#include <string.h>

#define NVCC_FATBIN_MAGIC "\x50\xed\x55\xba"
#define WRAPPER_MAGIC_BYTES "\xb1\x43\x62\x46"

static bool has_prefix(const void *data, const char *magic)
{
    return strncmp(data, magic, strlen(magic)) == 0;
}

bool fatbin_has_magic(const void *data)
{
    return has_prefix(data, FATBIN_MAGIC);
}

static StoredImage stored_image(const Fatbin *fatbin, uint32_t index)
{
    StoredImage image;
    memcpy(&image, fatbin->bytes + sizeof(StoredHeader) + index * sizeof image, sizeof image);
    return image;
}

/* The fatbin's last byte is a NUL, so any string that starts inside it ends inside it. */
static bool image_is_inside(const Fatbin *fatbin, const StoredImage *image)
{
    for (int i = 0; i < STRING_COUNT; i++) {
        if (image->strings[i] >= fatbin->size)
            return false;
    }
    return image->data < fatbin->size && image->data % FATBIN_ALIGNMENT == 0 &&
           image->size < fatbin->size - image->data &&
           fatbin->bytes[image->data + image->size] == 0;
}

FatbinStatus fatbin_open(Fatbin *fatbin, const void *data, size_t size)
{
    StoredHeader header;
    *fatbin = (Fatbin){0};
    if (size >= strlen(NVCC_FATBIN_MAGIC) && has_prefix(data, NVCC_FATBIN_MAGIC))
        return FATBIN_FROM_NVCC;
    if (size < sizeof header.magic || !fatbin_has_magic(data))
        return FATBIN_NOT_A_FATBIN;
    if (size < sizeof header)
        return FATBIN_TRUNCATED;
    memcpy(&header, data, sizeof header);
    if (header.version > FATBIN_VERSION)
        return FATBIN_TOO_NEW;
    if (header.size > size)
        return FATBIN_TRUNCATED;

    Fatbin view = {data, header.size, header.image_count};
    if (header.version == 0 || view.image_count > FATBIN_MAX_IMAGES ||
        view.size < sizeof header + view.image_count * sizeof(StoredImage) ||
        view.bytes[view.size - 1] != 0)
        return FATBIN_DAMAGED;
    for (uint32_t i = 0; i < view.image_count; i++) {
        StoredImage image = stored_image(&view, i);
        if (!image_is_inside(&view, &image))
            return FATBIN_DAMAGED;
    }
    *fatbin = view;
    return FATBIN_OK;
}

FatbinStatus fatbin_open_unsized(Fatbin *fatbin, const void *data)
{
    if (data && has_prefix(data, WRAPPER_MAGIC_BYTES)) {
        FatbinWrapper wrapper;
        memcpy(&wrapper, data, sizeof wrapper);
        data = wrapper.fatbin;
    }
    return fatbin_open(fatbin, data, data ? SIZE_MAX : 0);
}

bool fatbin_scan(FatbinScan *scan, Fatbin *fatbin)
{
    const char *found;
    while (scan->size &&
           (found = memmem(scan->rest, scan->size, FATBIN_MAGIC, strlen(FATBIN_MAGIC)))) {
        size_t left = scan->size - (size_t)(found - scan->rest);
        bool sound = fatbin_open(fatbin, found, left) == FATBIN_OK;
        size_t taken = sound ? fatbin->size : 1;
        *scan = (FatbinScan){found + taken, left - taken};
        if (sound)
            return true;
    }
    return false;
}

const char *fatbin_status_text(FatbinStatus status)
{
    switch (status) {
    case FATBIN_OK: return "it is sound";
    case FATBIN_NOT_A_FATBIN: return "it is not a fatbin";
    case FATBIN_FROM_NVCC: return "NVIDIA's nvcc built it; rebuild it with 'heddle cc'";
    case FATBIN_TOO_NEW: return "a newer Heddle built it; upgrade, or rebuild it";
    case FATBIN_TRUNCATED: return "it is cut short";
    case FATBIN_DAMAGED: break;
    }
    return "its table of images is damaged";
}

const char *fatbin_kind_name(FatbinKind kind)
{
    switch (kind) {
    case FATBIN_PTX: return "ptx";
    case FATBIN_CPU_PTX: return "cpu-ptx";
    case FATBIN_CHECK_PTX: return "check-ptx";
    case FATBIN_CPU_CUBIN: return "cpu-cubin";
    case FATBIN_NVIDIA_CUBIN: return "nvidia-cubin";
    }
    return "unknown";
}

const char *fatbin_extension(FatbinKind kind)
{
    switch (kind) {
    case FATBIN_PTX: return "ptx";
    case FATBIN_CPU_PTX: return "cpu.ptx";
    case FATBIN_CHECK_PTX: return "check.ptx";
    default: return "cubin";
    }
}

FatbinImage fatbin_image(const Fatbin *fatbin, uint32_t index)
{
    assert(index < fatbin->image_count);
    StoredImage stored = stored_image(fatbin, index);
    const char *base = (const char *)fatbin->bytes;
    return (FatbinImage){
        .kind = (FatbinKind)stored.kind,
        .relocatable = (stored.flags & STORED_RELOCATABLE) != 0,
        .debug = (stored.flags & STORED_DEBUG) != 0,
        .arch = stored.arch,
        .block = {stored.block[0], stored.block[1], stored.block[2]},
        .cpu = base + stored.strings[STRING_CPU],
        .kernel = base + stored.strings[STRING_KERNEL],
        .name = base + stored.strings[STRING_NAME],
        .id = base + stored.strings[STRING_ID],
        .data = base + stored.data,
        .size = stored.size,
    };
}

static bool suits_better(uint32_t arch, uint32_t other, uint32_t device_arch)
{
    return other > device_arch ? arch < other : arch > other && arch <= device_arch;
}

bool fatbin_best_image(const Fatbin *fatbin, FatbinKind kind, uint32_t device_arch,
                       FatbinImage *best)
{
    bool found = false;
    for (uint32_t i = 0; i < fatbin->image_count; i++) {
        FatbinImage image = fatbin_image(fatbin, i);
        if (image.kind == kind && (!found || suits_better(image.arch, best->arch, device_arch))) {
            *best = image;
            found = true;
        }
    }
    return found;
}

bool fatbin_best_ptx(const Fatbin *fatbin, FatbinKind variant, uint32_t device_arch,
                     FatbinImage *best)
{
    FatbinImage other;
    if (!fatbin_best_image(fatbin, FATBIN_PTX, device_arch, best))
        return false;
    if (fatbin_best_image(fatbin, variant, best->arch, &other) && other.arch == best->arch)
        *best = other;
    return true;
}
