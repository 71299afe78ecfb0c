/* Moves a tile between rows in memory, a warp's registers and a panel. Each move is a fixed
 * permutation, which is worked out here from the two layouts. */
#include "assembler/codegen/tiles.h"

enum { MOST_ELEMENTS = 1024, MOST_PIECES = 128, LONGEST_VECTOR = 64, UNWANTED = MOST_ELEMENTS };

/* ---- Registers ---- */

static unsigned element_count(const Fragment *f)
{
    return f->rows * f->columns;
}

/* Where an element is in the tile, row after row. In memory a register is lane after lane. */
static unsigned offset_in_tile(const Fragment *f, unsigned element)
{
    unsigned word = element / f->per_register;
    unsigned index = word / WARP_SIZE * f->per_register + element % f->per_register;
    return fragment_offset(f->lane_steps, word % WARP_SIZE) +
           fragment_offset(f->index_steps, index);
}

/* ---- Rows ---- */

static unsigned row_length(MatrixMove move, const Fragment *f)
{
    return move.by_column ? f->rows : f->columns;
}

/* Where an element of the registers is in the rows, laid end to end. */
static unsigned offset_in_rows(MatrixMove move, const Fragment *f, unsigned element)
{
    unsigned offset = offset_in_tile(f, element);
    return move.by_column ? offset % f->columns * f->rows + offset / f->columns : offset;
}

static Ref address_in_rows(const Emitter *e, MatrixMove move, const Ref *params, size_t offset)
{
    Fragment f = matrix_fragment(move);
    size_t row_bytes = row_length(move, &f) * f.element_bits / 8, row = offset / row_bytes;
    Ref step = params[1 + MATRIX_STEP];
    Ref distance = move.matrices
                       ? load(e, e->i32, field(e, step, row * sizeof(uint32_t)), MEMORY_OURS)
                       : binary_imm(e, LLVMMul, step, row);
    return field(e, offset_by(e, params[1 + MATRIX_ADDRESS], distance), offset % row_bytes);
}

/* ---- Picking elements ---- */

/* Rows or registers, which are read in pieces of one length, each when it is first needed. */
typedef struct Source {
    MatrixMove move;
    const Ref *params;    /* of rows; or NULL */
    const Ref *registers; /* their addresses; or NULL */
    unsigned element_bits, length;
    Ref pieces[MOST_PIECES];
} Source;

static Source in_rows(MatrixMove move, const Ref *params, unsigned element_bits)
{
    Fragment f = matrix_fragment(move);
    unsigned bits = min_u32(row_length(move, &f) * f.element_bits, 8 * MATRIX_ROW_BYTES);
    return (Source){move, params, NULL, element_bits, bits / element_bits, {0}};
}

static Source in_registers(const Emitter *e, MatrixMove move, const Ref *registers)
{
    unsigned bits = matrix_fragment(move).element_bits;
    return (Source){move, NULL, registers, bits, tile_vector_length(e, bits), {0}};
}

static size_t register_bytes(MatrixMove move)
{
    return (size_t)WARP_SIZE * ir_type_bytes(matrix_register_type(move));
}

static Ref load_piece(const Emitter *e, const Source *source, size_t piece)
{
    LLVMTypeRef type = LLVMVectorType(int_type(e, source->element_bits), source->length);
    size_t offset = piece * source->length * source->element_bits / 8;
    size_t bytes = register_bytes(source->move);
    if (source->params)
        return load(e, type, address_in_rows(e, source->move, source->params, offset),
                    MEMORY_GENERIC);
    return load(e, type, field(e, source->registers[offset / bytes], offset % bytes), MEMORY_OURS);
}

/* Element i of the result is number wanted[i] of all the pieces, laid end to end. */
static Ref pick(const Emitter *e, Source *source, const unsigned *wanted, unsigned count)
{
    unsigned length = source->length, indices[LONGEST_VECTOR], used = 0;
    Ref pieces[MOST_PIECES];
    for (unsigned piece = 0; piece < MOST_PIECES; piece++) {
        bool is_needed = false;
        for (unsigned i = 0; i < count; i++) {
            if (wanted[i] / length == piece) {
                indices[i] = used * length + wanted[i] % length;
                is_needed = true;
            }
        }
        if (is_needed && !source->pieces[piece])
            source->pieces[piece] = load_piece(e, source, piece);
        if (is_needed)
            pieces[used++] = source->pieces[piece];
    }
    while (!is_power_of_two(used))
        pieces[used++] = LLVMGetPoison(LLVMTypeOf(pieces[0]));
    return shuffle(e, concatenate(e, pieces, used), NULL, indices, count);
}

/* ---- Between rows and registers ---- */

void emit_tile_load(const Emitter *e, MatrixMove move, const Ref *params)
{
    Fragment f = matrix_fragment(move);
    Source rows = in_rows(move, params, f.element_bits);
    unsigned length = tile_vector_length(e, f.element_bits), wanted[LONGEST_VECTOR];
    for (unsigned first = 0; first < element_count(&f); first += length) {
        for (unsigned i = 0; i < length; i++)
            wanted[i] = offset_in_rows(move, &f, first + i);
        store(e, pick(e, &rows, wanted, length),
              field(e, params[0], (size_t)first * f.element_bits / 8), MEMORY_OURS);
    }
}

void emit_tile_store(const Emitter *e, MatrixMove move, const Ref *params)
{
    Fragment f = matrix_fragment(move);
    Ref registers[MAX_FRAGMENT_REGISTERS];
    for (unsigned i = 0; i < f.registers; i++)
        registers[i] = field(e, params[0], i * register_bytes(move));
    Source source = in_registers(e, move, registers);
    unsigned wanted[MOST_ELEMENTS] = {0};
    for (unsigned element = 0; element < element_count(&f); element++)
        wanted[offset_in_rows(move, &f, element)] = element;
    unsigned length = min_u32(row_length(move, &f), source.length);
    for (unsigned first = 0; first < element_count(&f); first += length) {
        Ref piece = pick(e, &source, wanted + first, length);
        store(e, piece, address_in_rows(e, move, params, (size_t)first * f.element_bits / 8),
              MEMORY_GENERIC);
    }
}

/* ---- Panels ---- */

/* It has no infinity, and one NaN of each sign. Its bits, one place lower, make a smaller half. */
static Ref widen_e4m3(const Emitter *e, Ref bytes)
{
    Ref size = binary_imm(e, LLVMAnd, resize(e, bytes, 16, false), INT8_MAX);
    Ref sign = binary_imm(e, LLVMAnd, resize(e, bytes, 16, true), 1U << 15);
    Ref half = choose(e, compare(e, LLVMIntEQ, size, const_like(size, INT8_MAX)),
                      const_like(size, INT16_MAX),
                      binary(e, LLVMOr, sign, binary_imm(e, LLVMShl, size, 7)));
    Ref small = as_real(e, convert_float(e, half, IR_I16, IR_I32), IR_I32);
    return binary(e, LLVMFMul, small, real_like(e, small, 256));
}

static Ref widen(const Emitter *e, TileType type, Ref bits)
{
    switch (type) {
    case TILE_F16: return convert_float(e, bits, IR_I16, IR_I32);
    case TILE_BF16: return binary_imm(e, LLVMShl, resize(e, bits, 32, false), 16);
    case TILE_TF32: return binary_imm(e, LLVMAnd, bits, ~low_bits(13));
    case TILE_E4M3: return widen_e4m3(e, bits);
    case TILE_E5M2:
        return widen(e, TILE_F16, binary_imm(e, LLVMShl, resize(e, bits, 16, false), 8));
    case TILE_S8:
    case TILE_U8: return resize(e, bits, 16, type == TILE_S8);
    default: return bits;
    }
}

/* Where an element of a panel is in the tile, row after row. tiles.h gives the layouts. */
static unsigned offset_of_packed(MatrixMove factor, unsigned element)
{
    unsigned per_unit = matrix_panel_element_bits(factor.type) == 16 ? 2 : 1;
    unsigned steps = factor.k / per_unit, side = factor.role == TILE_A ? factor.m : factor.n;
    unsigned lane = element / per_unit % QUAD, quad = element / per_unit / QUAD;
    bool is_outer = factor.role == outer_role(factor.n);
    unsigned place = is_outer ? quad % side : inner_place(quad / steps, lane);
    unsigned step = is_outer ? quad / side * QUAD + lane : quad % steps;
    unsigned k = step * per_unit + element % per_unit;
    return factor.role == TILE_A ? place * factor.k + k : k * factor.n + place;
}

/* Fills in, for each element of a panel, the element of the registers that it is. */
static void find_packed_elements(MatrixMove factor, unsigned *packed)
{
    Fragment f = matrix_fragment(factor);
    unsigned elements[MOST_ELEMENTS] = {0};
    for (unsigned element = 0; element < element_count(&f); element++)
        elements[offset_in_tile(&f, element)] = element;
    for (unsigned i = 0; i < element_count(&f); i++)
        packed[i] = elements[offset_of_packed(factor, i)];
}

/* Each vector of a panel comes from one register, so a vector is wanted whole or not at all. */
static void fill_panel(const Emitter *e, MatrixMove factor, Ref panel, Source *source,
                       const unsigned *wanted)
{
    unsigned bits = matrix_panel_element_bits(factor.type), length = tile_vector_length(e, bits);
    for (unsigned first = 0; first < matrix_panel_bytes(factor) * 8 / bits; first += length)
        if (wanted[first] != UNWANTED)
            store(e, widen(e, factor.type, pick(e, source, wanted + first, length)),
                  field(e, panel, (size_t)first * bits / 8), MEMORY_OURS);
}

void emit_tile_pack(const Emitter *e, MatrixMove factor, const Ref *params)
{
    Source source = in_registers(e, factor, params + 1);
    unsigned wanted[MOST_ELEMENTS] = {0};
    find_packed_elements(factor, wanted);
    fill_panel(e, factor, params[0], &source, wanted);
}

/* ldmatrix moves halves, which a product may read as elements of another size. */
static unsigned offset_of_loaded(MatrixMove move, const Fragment *loaded, unsigned bits,
                                 unsigned element)
{
    unsigned per_register = 8 * register_bytes(move) / bits;
    unsigned source = matrix_source_of(move, element / per_register);
    if (!source)
        return UNWANTED;
    unsigned bit = ((source - 1) * per_register + element % per_register) * bits;
    unsigned offset = offset_in_rows(move, loaded, bit / loaded->element_bits);
    return (offset * loaded->element_bits + bit % loaded->element_bits) / bits;
}

void emit_panel_load(const Emitter *e, MatrixMove move, const Ref *params)
{
    MatrixMove factor = matrix_factor_of(move);
    Fragment loaded = matrix_fragment(move), f = matrix_fragment(factor);
    Source rows = in_rows(move, params, f.element_bits);
    unsigned wanted[MOST_ELEMENTS] = {0};
    find_packed_elements(factor, wanted);
    for (unsigned i = 0; i < element_count(&f); i++)
        wanted[i] = offset_of_loaded(move, &loaded, f.element_bits, wanted[i]);
    fill_panel(e, factor, params[0], &rows, wanted);
}
