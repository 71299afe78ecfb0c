#include "driver/image.h"

#include <ar.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/object.h"
#include "format/fatbin/layout.h"

ImageKind image_kind(const void *data)
{
    Fatbin fatbin;
    if (object_has_magic(data))
        return IMAGE_ELF;
    return fatbin_open_unsized(&fatbin, data) == FATBIN_NOT_A_FATBIN ? IMAGE_PTX : IMAGE_FATBIN;
}

ImageLoading image_loading(void)
{
    const char *text = getenv("CUDA_MODULE_LOADING") ?: "";
    if (strcasecmp(text, "EAGER") == 0)
        return LOADING_EAGER;
    return strcasecmp(text, "LAZY") == 0 ? LOADING_LAZY : LOADING_UNSET;
}

static bool is_whole(const ImageFile *file)
{
    Fatbin fatbin;
    if (object_has_magic(file->data))
        return object_is_whole(file->data, file->size);
    if (fatbin_has_magic(file->data))
        return fatbin_open(&fatbin, file->data, file->size) == FATBIN_OK;
    /* A wrapper holds a pointer, which means nothing in a file. */
    const uint32_t wrapper = FATBIN_WRAPPER_MAGIC;
    return file->size < sizeof wrapper || memcmp(file->data, &wrapper, sizeof wrapper) != 0;
}

CUresult image_read_file(const char *path, ImageFile *file)
{
    *file = (ImageFile){0};
    if (!path)
        return CUDA_ERROR_INVALID_VALUE;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return CUDA_ERROR_FILE_NOT_FOUND;
    file->data = descriptor_read(fd, &file->size);
    close(fd);
    if (!file->data)
        return CUDA_ERROR_FILE_NOT_FOUND;
    if (is_whole(file))
        return CUDA_SUCCESS;
    free(file->data);
    file->data = NULL;
    return CUDA_ERROR_INVALID_IMAGE;
}

bool image_is_empty_archive(const void *data, size_t size)
{
    return size == SARMAG && memcmp(data, ARMAG, SARMAG) == 0;
}

bool image_next_ptx(ImageScan *scan, FatbinKind variant, uint32_t arch, FatbinImage *ptx)
{
    const char *found;
    while (scan->size &&
           (found = memmem(scan->rest, scan->size, FATBIN_MAGIC, sizeof FATBIN_MAGIC - 1))) {
        Fatbin fatbin;
        size_t left = scan->size - (size_t)(found - scan->rest);
        bool valid = fatbin_open(&fatbin, found, left) == FATBIN_OK;
        size_t taken = valid ? fatbin.size : 1;
        *scan = (ImageScan){found + taken, left - taken};
        if (valid && fatbin_best_ptx(&fatbin, variant, arch, ptx))
            return true;
    }
    return false;
}
