/* The stored records, which the reader and the writer share. */
#ifndef HEDDLE_FATBIN_LAYOUT_H
#define HEDDLE_FATBIN_LAYOUT_H

#include "format/fatbin/fatbin.h"

#include <assert.h>

#define FATBIN_MAGIC "\x89HEDDLE\n"

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t image_count;
    uint64_t size;
    uint64_t reserved;
} StoredHeader;

enum { STORED_RELOCATABLE = 1, STORED_DEBUG = 2 };

typedef enum { STRING_CPU, STRING_KERNEL, STRING_NAME, STRING_ID, STRING_COUNT } StoredString;

/* Offsets count from the start of the header. */
typedef struct {
    uint32_t kind;
    uint32_t flags;
    uint32_t arch;
    uint32_t block[3];
    uint64_t strings[STRING_COUNT];
    uint64_t data;
    uint64_t size;
    uint64_t reserved;
} StoredImage;

static_assert(sizeof(StoredHeader) == FATBIN_HEADER_SIZE, "the header's layout is fixed");
static_assert(sizeof(StoredImage) == 80, "an entry's layout is fixed");
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they are stored");

#endif
