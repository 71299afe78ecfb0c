#include "ptx/module.h"

#include <string.h>

#include "base/float_bits.h"

bool ptx_is_system_call(const char *name)
{
    static const char *const names[] = {"vprintf", "malloc", "free", "__assertfail",
                                        "cudaGraphSetConditional"};
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

bool ptx_is_resolved(const PtxSymbol *symbol)
{
    if (symbol->is_defined)
        return true;
    return symbol->kind == PTX_FUNCTION ? ptx_is_system_call(symbol->name)
                                        : symbol->variable->space == PTX_SHARED;
}

uint64_t ptx_constant_bits(const PtxOperand *constant, PtxWord type)
{
    uint64_t value = constant->value;
    if (type == PTX_PRED)
        return value != 0;
    if (constant->kind == PTX_DOUBLE && ptx_bits(type) == 32)
        return f32_bits((float)f64_from_bits(value));
    if (constant->kind == PTX_SINGLE && type == PTX_F64)
        return f64_bits(f32_from_bits((uint32_t)value));
    if (constant->kind == PTX_INTEGER && type == PTX_F32)
        return f32_bits((float)(int64_t)value);
    if (constant->kind == PTX_INTEGER && type == PTX_F64)
        return f64_bits((double)(int64_t)value);
    return value & low_bits(ptx_bits(type));
}

PtxOperand ptx_register(Arena *arena, const PtxRegisters *registers, uint32_t member)
{
    PtxOperand element = {PTX_REGISTER, registers->bits,
                          .value = registers->first + (uint64_t)member * registers->lanes};
    if (registers->lanes == 1)
        return element;
    PtxOperand *items = ARENA_ARRAY(arena, PtxOperand, registers->lanes);
    for (unsigned i = 0; i < registers->lanes; i++, element.value++)
        items[i] = element;
    return (PtxOperand){PTX_VECTOR, .count = registers->lanes, .items = items};
}
