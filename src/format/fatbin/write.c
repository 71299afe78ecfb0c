#include "format/fatbin/layout.h"

#include <stdlib.h>
#include <string.h>

/* With no bytes, a Packer only measures. */
typedef struct {
    unsigned char *bytes;
    size_t size;
} Packer;

static void align(Packer *packer)
{
    packer->size = (packer->size + FATBIN_ALIGNMENT - 1) / FATBIN_ALIGNMENT * FATBIN_ALIGNMENT;
}

static uint64_t append_terminated(Packer *packer, const void *data, size_t size)
{
    size_t offset = packer->size;
    if (packer->bytes && size)
        memcpy(packer->bytes + offset, data, size);
    packer->size += size + 1;
    return offset;
}

static StoredImage append_image(Packer *packer, const FatbinImage *image)
{
    StoredImage stored = {
        .kind = image->kind,
        .flags = (image->relocatable ? STORED_RELOCATABLE : 0) | (image->debug ? STORED_DEBUG : 0),
        .arch = image->arch,
        .block = {image->block[0], image->block[1], image->block[2]},
        .size = image->size,
    };
    const char *strings[STRING_COUNT] = {
        [STRING_CPU] = image->cpu,
        [STRING_KERNEL] = image->kernel,
        [STRING_NAME] = image->name,
        [STRING_ID] = image->id,
    };
    for (int i = 0; i < STRING_COUNT; i++)
        stored.strings[i] =
            append_terminated(packer, strings[i], strings[i] ? strlen(strings[i]) : 0);
    align(packer);
    stored.data = append_terminated(packer, image->data, image->size);
    return stored;
}

static void append_images(Packer *packer, const FatbinImage *images, size_t count)
{
    packer->size = sizeof(StoredHeader) + count * sizeof(StoredImage);
    for (size_t i = 0; i < count; i++) {
        StoredImage stored = append_image(packer, &images[i]);
        if (packer->bytes)
            memcpy(packer->bytes + sizeof(StoredHeader) + i * sizeof stored, &stored,
                   sizeof stored);
    }
    align(packer);
}

void *fatbin_pack(const FatbinImage *images, size_t count, size_t *size)
{
    if (count > FATBIN_MAX_IMAGES)
        return NULL;
    Packer packer = {0};
    append_images(&packer, images, count);
    packer.bytes = calloc(1, packer.size);
    if (!packer.bytes)
        return NULL;
    append_images(&packer, images, count);

    StoredHeader header = {
        .version = FATBIN_VERSION, .image_count = (uint32_t)count, .size = packer.size};
    memcpy(header.magic, FATBIN_MAGIC, sizeof header.magic);
    memcpy(packer.bytes, &header, sizeof header);
    *size = packer.size;
    return packer.bytes;
}
