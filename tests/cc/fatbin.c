#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "format/fatbin/layout.h"
#include "support/test.h"

static const FatbinImage images[] = {
    {.kind = FATBIN_PTX, .arch = 90, .name = "a.cu", .data = "ninety", .size = 6},
    {.kind = FATBIN_PTX, .arch = 53, .relocatable = true, .id = "f00d", .data = "", .size = 0},
    {.kind = FATBIN_PTX, .arch = 75, .debug = true, .data = "seventy-five", .size = 12},
    {.kind = FATBIN_CPU_CUBIN,
     .arch = 80,
     .cpu = "arm64",
     .kernel = "k",
     .block = {16, 8, 1},
     .data = "a\0b",
     .size = 3},
};

TEST(images_come_back_as_packed)
{
    size_t size;
    Fatbin fatbin;
    void *bytes = fatbin_pack(images, ARRAY_LEN(images), &size);
    if (CHECK_EQ(fatbin_open(&fatbin, bytes, size), FATBIN_OK) &&
        CHECK_EQ(fatbin.image_count, ARRAY_LEN(images))) {
        for (uint32_t i = 0; i < fatbin.image_count; i++) {
            FatbinImage got = fatbin_image(&fatbin, i), want = images[i];
            CHECK(got.kind == want.kind && got.arch == want.arch && got.debug == want.debug &&
                  got.relocatable == want.relocatable && got.block[1] == want.block[1]);
            CHECK(got.size == want.size && memcmp(got.data, want.data, want.size + 1) == 0);
            CHECK_STR(got.cpu, want.cpu ? want.cpu : "");
            CHECK_STR(got.id, want.id ? want.id : "");
        }
    }
    free(bytes);
}

TEST(best_image_is_highest_not_above_else_lowest)
{
    static const uint32_t rows[][2] = {{80, 75}, {75, 75}, {120, 90}, {74, 53}, {50, 53}};
    size_t size;
    Fatbin fatbin;
    FatbinImage best;
    void *bytes = fatbin_pack(images, ARRAY_LEN(images), &size);
    fatbin_open(&fatbin, bytes, size);
    for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
        if (CHECK(fatbin_best_image(&fatbin, FATBIN_PTX, rows[i][0], &best)))
            CHECK_EQ(best.arch, rows[i][1]);
    }
    CHECK(!fatbin_best_image(&fatbin, FATBIN_NVIDIA_CUBIN, 80, &best));
    free(bytes);
}

TEST(damage_is_refused)
{
    size_t size;
    Fatbin fatbin;
    StoredHeader *header = fatbin_pack(images, ARRAY_LEN(images), &size);
    for (size_t length = 0; length < size; length++)
        CHECK(fatbin_open(&fatbin, header, length) != FATBIN_OK);
    header->version++;
    CHECK_EQ(fatbin_open(&fatbin, header, size), FATBIN_TOO_NEW);
    header->version--;

    StoredImage *first = (StoredImage *)(header + 1);
    uint64_t *fields[] = {&first->data, &first->size, &first->strings[STRING_NAME]};
    for (size_t i = 0; i < 2 * ARRAY_LEN(fields); i++) {
        uint64_t *field = fields[i / 2], sound = *field;
        *field = i % 2 ? size : UINT64_MAX;
        CHECK_EQ(fatbin_open(&fatbin, header, size), FATBIN_DAMAGED);
        *field = sound;
    }
    free(header);
}
