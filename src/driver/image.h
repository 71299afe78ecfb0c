/* What programs hand to the loading and linking calls, as both fillings need to see it. */
#pragma once

#include "driver/table.h"
#include "format/fatbin/fatbin.h"

typedef enum ImageKind { IMAGE_PTX, IMAGE_ELF, IMAGE_FATBIN } ImageKind;

/* IMAGE_FATBIN covers a FatbinWrapper, and nvcc's fatbins. */
ImageKind image_kind(const void *data);

typedef struct ImageFile {
    char *data; /* from malloc, with a NUL after it; NULL on failure */
    size_t size;
} ImageFile;

/* An ELF file or a fatbin that is cut short is refused, since the loaders take no size. */
CUresult image_read_file(const char *path, ImageFile *file);

bool image_is_empty_archive(const void *data, size_t size);

typedef struct ImageScan {
    const char *rest;
    size_t size;
} ImageScan;

/* The best PTX of the next fatbin in a fatbin file, an object or an archive. */
bool image_next_ptx(ImageScan *scan, uint32_t arch, FatbinImage *ptx);
