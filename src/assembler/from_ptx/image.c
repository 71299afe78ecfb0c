/* Textures and surfaces, as calls to the driver. cubin/images.h lays out the arguments. */
#include "assembler/from_ptx/formats.h"
#include "format/cubin/images.h"

enum { MAX_IMAGE_ARGS = CUBIN_TEXTURE_DETAIL + 6 };

typedef struct Geometry {
    CubinGeometry id;
    unsigned dimensions;
    bool is_layered;
} Geometry;

static Geometry named_geometry(const Translator *t)
{
    switch (word_among(t, PTX_1D, PTX_ACUBE)) {
    case PTX_1D: return (Geometry){CUBIN_IMAGE_1D, 1, false};
    case PTX_2D: return (Geometry){CUBIN_IMAGE_2D, 2, false};
    case PTX_3D: return (Geometry){CUBIN_IMAGE_3D, 3, false};
    case PTX_A1D: return (Geometry){CUBIN_IMAGE_1D_LAYERED, 1, true};
    case PTX_A2D: return (Geometry){CUBIN_IMAGE_2D_LAYERED, 2, true};
    case PTX_CUBE: return (Geometry){CUBIN_IMAGE_CUBE, 3, false};
    default: return (Geometry){CUBIN_IMAGE_CUBE_LAYERED, 3, true};
    }
}

/* Item `index` of a vector that may be padded to two or four. */
static Value read_item(Translator *t, const PtxOperand *vector, unsigned index, PtxWord type)
{
    if (vector->kind == PTX_VECTOR && index < vector->count)
        return read_operand(t, &vector->items[index], type);
    if (index > 0)
        refuse(t, "too few coordinates");
    return read_operand(t, vector, type);
}

/* [handle, {layer, x, y, z}] */
static void read_place(Translator *t, const PtxOperand *place, PtxWord type, Value *args)
{
    Geometry geometry = named_geometry(t);
    for (unsigned i = 0; i < MAX_IMAGE_ARGS; i++)
        args[i] = i ? args[0] : k32(t, 0);
    if (place->kind != PTX_ADDRESS || place->count != 2) {
        refuse(t, "an image is addressed as [handle, {coordinates}]");
        return;
    }
    args[CUBIN_IMAGE_HANDLE] = read_operand(t, &place->items[0], PTX_B64);
    if (geometry.is_layered)
        args[CUBIN_IMAGE_LAYER] = read_item(t, &place->items[1], 0, PTX_B32);
    for (unsigned i = 0; i < geometry.dimensions; i++)
        args[CUBIN_IMAGE_X + i] = read_item(t, &place->items[1], geometry.is_layered + i, type);
}

static void put_texel(Translator *t, IrInst *call)
{
    const PtxOperand *target = operand(t, 0);
    Value components[4];
    for (unsigned i = 0; i < 4; i++)
        components[i] = narrow(t, ir_result(&t->builder, call, i, IR_I32),
                               type_at(t, 0) == PTX_F16 ? PTX_F16 : PTX_F32, IR_TO_NEAREST);
    write_vector(t, target->kind == PTX_PAIR ? target->items : target, 4, components, false);
    put_second(t, ir_const(&t->builder, IR_I1, 1)); /* every texel is resident */
}

void expand_tex(Translator *t)
{
    Geometry geometry = named_geometry(t);
    Value args[MAX_IMAGE_ARGS];
    read_place(t, operand(t, 1), type_at(t, 1), args);
    uint64_t imm = geometry.id | (type_at(t, 1) == PTX_S32 ? CUBIN_TEXTURE_INTEGER_COORDINATES : 0);
    unsigned count = CUBIN_TEXTURE_DETAIL, next = 2;
    if (named(t, "tld4")) {
        unsigned component = has(t, PTX_G) + 2U * has(t, PTX_B) + 3U * has(t, PTX_A);
        imm |= CUBIN_TEXTURE_GATHER | component << CUBIN_TEXTURE_COMPONENT_SHIFT;
    } else if (has(t, PTX_LEVEL)) {
        Value level = read_item(t, operand(t, next++), 0, type_at(t, 1));
        args[count++] = type_at(t, 1) == PTX_S32 ? convert(t, IR_STOF, IR_I32, level) : level;
        imm |= CUBIN_TEXTURE_LEVEL;
    } else if (has(t, PTX_GRAD)) {
        for (; next < 4; next++, count += 3) {
            for (unsigned i = 0; i < geometry.dimensions; i++)
                args[count + i] = read_item(t, operand(t, next), i, PTX_F32);
        }
        imm |= CUBIN_TEXTURE_GRADIENTS;
    }
    if (is_given(t, next))
        note_lack(t, "texel offsets and depth comparison");
    put_texel(t, ir_service(&t->builder, CUBIN_SERVICE_TEXTURE, imm, count, args));
}

static uint64_t surface_imm(Translator *t)
{
    uint64_t bytes = t->inst->opcode->vector * ptx_bits(type_at(t, 0)) / 8;
    if (bytes > 16)
        refuse(t, "a surface's element has at most 16 bytes");
    return named_geometry(t).id | (has(t, PTX_CLAMP) ? CUBIN_SURFACE_CLAMP : 0) |
           (has(t, PTX_ZERO) ? CUBIN_SURFACE_ZERO : 0) | bytes << CUBIN_SURFACE_BYTES_SHIFT;
}

void expand_suld(Translator *t)
{
    Value args[MAX_IMAGE_ARGS], elements[4];
    read_place(t, operand(t, 1), PTX_S32, args);
    IrInst *call = ir_service(&t->builder, CUBIN_SERVICE_SURFACE_LOAD, surface_imm(t),
                              CUBIN_SURFACE_DATA, args);
    unsigned count = t->inst->opcode->vector, per_word = 64 / ptx_bits(type_at(t, 0));
    for (unsigned i = 0; i < count; i++)
        elements[i] = piece(t, ir_result(&t->builder, call, i / per_word, IR_I64),
                            ir_type_of(type_at(t, 0)), i % per_word);
    write_vector(t, operand(t, 0), count, elements, false);
}

void expand_sust(Translator *t)
{
    Value args[MAX_IMAGE_ARGS], elements[4];
    unsigned count = t->inst->opcode->vector;
    unsigned per_word = min_u32(64 / ptx_bits(type_at(t, 0)), count);
    read_place(t, operand(t, 0), PTX_S32, args);
    read_vector(t, operand(t, 1), count, type_at(t, 0), elements);
    for (unsigned i = 0; i < count; i += per_word)
        args[CUBIN_SURFACE_DATA + i / per_word] = join(t, elements + i, per_word);
    ir_service(&t->builder, CUBIN_SERVICE_SURFACE_STORE, surface_imm(t), CUBIN_SURFACE_DATA + 2,
               args);
}

void expand_image_query(Translator *t)
{
    uint64_t query = word_among(t, PTX_WIDTH, PTX_NORMALIZED_COORDS) - PTX_WIDTH;
    Value handle = read_operand(t, operand(t, 1)->items, PTX_B64);
    put(t, ask(t, CUBIN_SERVICE_IMAGE_QUERY, query | (named(t, "suq") ? CUBIN_QUERY_SURFACE : 0),
               IR_I32, 1, &handle));
}
