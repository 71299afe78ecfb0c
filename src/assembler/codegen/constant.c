#include "assembler/codegen/constant.h"

#include <string.h>

Constant constant_begin(const Emitter *e)
{
    return (Constant){.bytes.arena = e->arena};
}

void constant_add(Constant *constant, const void *bytes, size_t size)
{
    text_append(&constant->bytes, bytes, size);
}

void constant_point(Constant *constant, size_t offset, Ref target)
{
    if (target)
        VEC_PUSH(constant->bytes.arena, &constant->pointers,
                 (ConstantPointer){constant->bytes.length + offset, target});
}

static Ref new_global(const Emitter *e, Ref value)
{
    Ref global = LLVMAddGlobal(e->module, LLVMTypeOf(value), "");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof(uint64_t));
    return global;
}

Ref constant_end(const Emitter *e, const Constant *constant)
{
    const char *bytes = text_string(&constant->bytes);
    Ref *members = ARENA_ARRAY(e->arena, Ref, 2 * constant->pointers.count + 1), *next = members;
    size_t done = 0;
    VEC_FOR_EACH (pointer, &constant->pointers) {
        *next++ = LLVMConstStringInContext2(e->llvm, bytes + done, pointer->offset - done, true);
        *next++ = pointer->target;
        done = pointer->offset + sizeof(void *);
    }
    *next++ = LLVMConstStringInContext2(e->llvm, bytes + done, constant->bytes.length - done, true);
    return new_global(e,
                      LLVMConstStructInContext(e->llvm, members, (unsigned)(next - members), true));
}

Ref constant_bytes(const Emitter *e, const void *bytes, size_t size)
{
    return new_global(e, LLVMConstStringInContext2(e->llvm, size ? bytes : "", size, true));
}

Ref constant_string(const Emitter *e, const char *string)
{
    return constant_bytes(e, string, strlen(string) + 1);
}
