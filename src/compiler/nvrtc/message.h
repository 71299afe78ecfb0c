/* What NVRTC and libNVVM say to the programs that compile for them. A message is a run of fields: a
 * tag, a size, the bytes, and a NUL. Replies are also stored in the cache, under a key with the
 * version.
 */
#pragma once

#include "compiler/driver/options.h"

typedef enum {
    FIELD_NEVER,

    /* The request. */
    FIELD_NAME = 'n',
    FIELD_SOURCE = 's',
    FIELD_HEADER_NAME = 'h',
    FIELD_HEADER = 't',
    FIELD_EXPRESSION = 'e',
    FIELD_OPTION = 'o',
    FIELD_LAZY_SOURCE = 'z', /* libNVVM: a module that is linked only as far as it is used */

    /* The reply. */
    FIELD_FILES = 'F',   /* all that was read from the disk, as a packed list */
    FIELD_DIGEST = 'D',  /* one for each of the user's headers: its digest in hex, and its path */
    FIELD_LOWERED = 'W', /* one for each expression */
    FIELD_PTX = 'P',
    FIELD_CUBIN = 'C',
    FIELD_LTO_IR = 'I',
    FIELD_LOG = 'L',
    FIELD_NO_COMPILER = 'X',
    FIELD_RESULT = 'R', /* one byte, an nvrtcResult; the reply is whole if it has this */
} FieldTag;

typedef struct {
    const char *bytes; /* NULL if the field is absent */
    size_t size;
} Field;

void message_put(Text *message, FieldTag tag, const void *bytes, size_t size);
void message_put_string(Text *message, FieldTag tag, const char *string);

/* The first with this tag. */
Field message_field(const Text *message, FieldTag tag);
/* The next from `offset`, which it moves on. */
Field message_next_field(const Text *message, FieldTag tag, size_t *offset);
/* All with this tag, in order. */
Words message_strings(Arena *arena, const Text *message, FieldTag tag);
