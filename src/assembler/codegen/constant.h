/* Constant data, built from the C structures that the driver will read it as. */
#pragma once

#include "assembler/codegen/emitter.h"

typedef struct ConstantPointer {
    size_t offset;
    Ref target;
} ConstantPointer;

/* Bytes, some of which are to be pointers. */
typedef struct Constant {
    Text bytes;
    VEC(ConstantPointer) pointers;
} Constant;

Constant constant_begin(const Emitter *e);
/* Appends a structure. */
void constant_add(Constant *constant, const void *bytes, size_t size);
/* Makes a pointer of the member at `offset` of the structure about to be added. Go in ascending
 * order. */
void constant_point(Constant *constant, size_t offset, Ref target);
/* These three give the address of a private global. */
Ref constant_end(const Emitter *e, const Constant *constant);
Ref constant_bytes(const Emitter *e, const void *bytes, size_t size);
Ref constant_string(const Emitter *e, const char *string);
