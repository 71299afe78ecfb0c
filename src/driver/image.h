/* What programs hand to the loading and linking calls, as both fillings need to see it. */
#pragma once

#include "driver/table.h"
#include "format/fatbin/fatbin.h"

typedef enum ImageKind { IMAGE_PTX, IMAGE_ELF, IMAGE_FATBIN } ImageKind;

/* IMAGE_FATBIN covers a FatbinWrapper, and nvcc's fatbins. */
ImageKind image_kind(const void *data);

/* CUDA_MODULE_LOADING. Unset, the CPU loads each module at its first use, and a GPU loads them all
 * as the program starts, since compiling PTX takes too long to hide in a launch. */
typedef enum ImageLoading { LOADING_UNSET, LOADING_LAZY, LOADING_EAGER } ImageLoading;
ImageLoading image_loading(void);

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

/* What fatbin_best_ptx finds in the next fatbin in a fatbin file, an object or an archive. */
bool image_next_ptx(ImageScan *scan, FatbinKind variant, uint32_t arch, FatbinImage *ptx);
