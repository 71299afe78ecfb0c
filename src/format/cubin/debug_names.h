/* How code built with -G tells the assembler of its variables. PTX's own debug sections describe a
 * GPU's registers, so each variable is given local memory instead, and its name there says the
 * rest:
 *
 *   name    __local_N_IDENTIFIER$ ROLE first_line last_line [text] type
 *   ROLE    a DebugRole. A shared variable's local is a token, and the text is its symbol
 *   type    DEBUG_VOID | DEBUG_POINTER type | DEBUG_ARRAY count type
 *           | DEBUG_BASIC text bytes dwarf_encoding
 *           | DEBUG_RECORD text bytes count, and for each member: text offset type
 *
 * A number is digits and an underscore. A text is a number, and that many characters. */
#pragma once

#include <string.h>

enum { DEBUG_NAME_MARK = '$' };

typedef enum DebugRole { DEBUG_LOCAL = 'L', DEBUG_PARAMETER = 'P', DEBUG_SHARED = 'S' } DebugRole;

typedef enum DebugForm {
    DEBUG_VOID = 'v',
    DEBUG_POINTER = 'p',
    DEBUG_ARRAY = 'a',
    DEBUG_BASIC = 'b',
    DEBUG_RECORD = 'r',
} DebugForm;

typedef enum DwarfEncoding {
    DWARF_BOOLEAN = 2,
    DWARF_FLOAT = 4,
    DWARF_SIGNED = 5,
    DWARF_SIGNED_CHAR = 6,
    DWARF_UNSIGNED = 7,
    DWARF_UNSIGNED_CHAR = 8,
} DwarfEncoding;

/* What follows __local_N_ in a name, or NULL. */
static inline const char *debug_identifier(const char *name)
{
    static const char prefix[] = "__local_";
    const char *end =
        strncmp(name, prefix, strlen(prefix)) ? NULL : strchr(name + strlen(prefix), '_');
    return end ? end + 1 : NULL;
}
