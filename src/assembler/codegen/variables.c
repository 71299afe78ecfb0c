#include "assembler/codegen/variables.h"

#include <stdlib.h>
#include <string.h>

enum { POINTER_BITS = 64, DEEPEST_TYPE = 64 };

/* The name comes from any PTX, so one that ends early or makes no sense gives an empty type. */
typedef struct Reader {
    const Emitter *e;
    const char *at;
    unsigned depth;
} Reader;

static char read_letter(Reader *reader)
{
    return *reader->at ? *reader->at++ : '\0';
}

static uint32_t read_number(Reader *reader)
{
    char *end = NULL;
    uint32_t number = (uint32_t)strtoul(reader->at, &end, 10);
    reader->at = end + (*end == '_');
    return number;
}

static char *read_text(Reader *reader)
{
    uint32_t wanted = read_number(reader);
    size_t length = strnlen(reader->at, wanted);
    reader->at += length;
    return arena_strndup(reader->e->arena, reader->at - length, length);
}

static LLVMMetadataRef read_type(Reader *reader);

static LLVMMetadataRef read_basic(Reader *reader)
{
    char *name = read_text(reader);
    for (char *c = name + strspn(name, "_"); *c; c++)
        *c = *c == '_' ? ' ' : *c;
    uint64_t bits = 8 * (uint64_t)read_number(reader);
    return LLVMDIBuilderCreateBasicType(reader->e->lines->builder, name, strlen(name), bits,
                                        read_number(reader), LLVMDIFlagZero);
}

static LLVMMetadataRef read_array(Reader *reader)
{
    LLVMDIBuilderRef builder = reader->e->lines->builder;
    uint32_t count = read_number(reader);
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
    LLVMMetadataRef element = read_type(reader);
    return element ? LLVMDIBuilderCreateArrayType(builder, count * LLVMDITypeGetSizeInBits(element),
                                                  0, element, &range, 1)
                   : NULL;
}

static LLVMMetadataRef read_record(Reader *reader)
{
    const LineTable *lines = reader->e->lines;
    const char *name = read_text(reader);
    uint64_t bits = 8 * (uint64_t)read_number(reader);
    VEC(LLVMMetadataRef) members = {0};
    for (uint32_t left = read_number(reader); left && *reader->at; left--) {
        const char *member = read_text(reader);
        uint64_t offset = 8 * (uint64_t)read_number(reader);
        LLVMMetadataRef type = read_type(reader);
        if (type)
            VEC_PUSH(reader->e->arena, &members,
                     LLVMDIBuilderCreateMemberType(lines->builder, NULL, member, strlen(member),
                                                   NULL, 0, LLVMDITypeGetSizeInBits(type), 0,
                                                   offset, LLVMDIFlagZero, type));
    }
    return LLVMDIBuilderCreateStructType(lines->builder, NULL, name, strlen(name), NULL, 0, bits, 0,
                                         LLVMDIFlagZero, NULL, members.items, members.count, 0,
                                         NULL, "", 0);
}

/* NULL for void. */
static LLVMMetadataRef read_type(Reader *reader)
{
    LLVMMetadataRef type = NULL;
    char form = read_letter(reader);
    switch (++reader->depth > DEEPEST_TYPE ? DEBUG_VOID : form) {
    case DEBUG_BASIC: type = read_basic(reader); break;
    case DEBUG_ARRAY: type = read_array(reader); break;
    case DEBUG_RECORD: type = read_record(reader); break;
    case DEBUG_POINTER:
        type = LLVMDIBuilderCreatePointerType(reader->e->lines->builder, read_type(reader),
                                              POINTER_BITS, 0, 0, "", 0);
        break;
    default: break;
    }
    reader->depth--;
    return type;
}

static bool place_shared(const VectKernel *kernel, const char *symbol, uint32_t *offset)
{
    VEC_FOR_EACH (object, &kernel->shared_objects) {
        *offset = object->offset;
        if (strcmp(object->name, symbol) == 0)
            return true;
    }
    return false;
}

static bool read_variable(const Emitter *e, const IrObject *local, Variable *variable)
{
    const char *name = debug_identifier(local->name);
    const char *mark = name ? strchr(name, DEBUG_NAME_MARK) : NULL;
    if (!mark)
        return false;
    Reader reader = {e, mark + 1, 0};
    *variable = (Variable){arena_strndup(e->arena, name, (size_t)(mark - name)),
                           (DebugRole)read_letter(&reader), .offset = local->offset,
                           .call_site = local->call_site};
    variable->first_line = read_number(&reader);
    variable->last_line = read_number(&reader);
    if (variable->role == DEBUG_SHARED &&
        !place_shared(e->kernel->plan, read_text(&reader), &variable->offset))
        return false;
    variable->type = read_type(&reader);
    return variable->type != NULL;
}

Variables variables_read(const Emitter *e)
{
    Variables variables = {0};
    Variable variable;
    VEC_FOR_EACH (local, &e->kernel->plan->fn->locals) {
        if (!read_variable(e, local, &variable))
            continue;
        VEC_PUSH(e->arena, &variables, variable);
        /* Those of one line keep their order. */
        Variable *at = &VEC_LAST(&variables);
        for (; at > variables.items && at[-1].first_line > variable.first_line; at--)
            at[0] = at[-1];
        *at = variable;
    }
    return variables;
}

LLVMMetadataRef variables_coordinates_type(const Emitter *e)
{
#define UNSIGNED "b12_unsigned_int4_7_"
    return read_type(
        &(Reader){e, "r5_uint312_3_1_x0_" UNSIGNED "1_y4_" UNSIGNED "1_z8_" UNSIGNED, 0});
}
