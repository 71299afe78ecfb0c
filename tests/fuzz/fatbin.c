/* Whatever the reader accepts lies inside the input, and reads the same once it is packed again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "format/fatbin/fatbin.h"
#include "fuzzer.h"

static void check_image(const FatbinImage *image)
{
    size_t size;
    Fatbin repacked;
    void *bytes = fatbin_pack(image, 1, &size);
    if (fatbin_open(&repacked, bytes, size) != FATBIN_OK)
        abort();
    FatbinImage copy = fatbin_image(&repacked, 0);
    assert(copy.size == image->size && memcmp(copy.data, image->data, copy.size + 1) == 0);
    assert(strcmp(copy.cpu, image->cpu) == 0 && strcmp(copy.kernel, image->kernel) == 0);
    assert(strcmp(copy.name, image->name) == 0 && strcmp(copy.id, image->id) == 0);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Fatbin fatbin;
    FatbinImage best;
    fatbin_status_text(fatbin_open(&fatbin, data, size));
    for (FatbinScan scan = {(const char *)data, size}; fatbin_scan(&scan, &fatbin);) {
        for (uint32_t i = 0; i < fatbin.image_count; i++) {
            FatbinImage image = fatbin_image(&fatbin, i);
            fatbin_kind_name(image.kind);
            check_image(&image);
        }
        if (fatbin_best_image(&fatbin, FATBIN_PTX, 80, &best))
            assert(best.kind == FATBIN_PTX);
    }
    return 0;
}
