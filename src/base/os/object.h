/* Object files, executables and shared libraries, in the system's format: ELF. */
#pragma once

#include "base/text.h"

/* Reads no further than the first byte that differs, so `data` may be a short string. */
bool object_has_magic(const void *data);
/* How far its headers say that it reaches. */
size_t object_size(const void *data);
/* Whether `data` holds all of a 64-bit object. */
bool object_is_whole(const void *data, size_t size);
bool object_is_for_this_processor(const void *data);

/* The ID that the linker gave the file that begins with `start`, and its length; or NULL. */
const void *object_build_id(const void *start, size_t size, size_t *length);

bool object_file_has_section(const char *path, const char *name);

typedef struct ObjectVariable {
    const char *name; /* valid only during the visit */
    uint64_t address, size;
} ObjectVariable;

/* Visits those in the symbol table that have a size. A stripped file has none. */
void object_file_visit_variables(const char *path, void (*visit)(ObjectVariable, void *data),
                                 void *data);

/* Gives a whole object's section other contents, if it has that section. The section may have no
 * relocations, and a symbol only at its start. */
void object_replace_section(Text *object, const char *name, const Text *contents, size_t alignment);
