/* What the expansions of instructions share.
 *
 * An expansion reads operands with get and writes results with put. The writes take effect
 * together, after it, so results may share registers with operands; and it need not mind a guard.
 */
#pragma once

#include <string.h>

#include "assembler/ir/builder.h"
#include "base/map.h"
#include "ptx/blocks.h"

typedef IrInst *Value;

/* A PTX register, a word of a parameter, or other state of the thread. */
typedef struct Cell {
    uint32_t var; /* 1 + its IR variable; 0 until it is used */
    Value known;  /* what it holds, while translation stays in `known_in` */
    IrBlock *known_in;
} Cell;

enum { REGISTERS_PER_PAGE = 32 };

typedef struct Write {
    Cell *cell;
    Value value;
} Write;

/* Where a .param or .local variable lives. */
typedef struct Home {
    Cell *words;     /* a parameter that needs no address; otherwise NULL */
    IrSpace space;   /* PARAM or LOCAL */
    uint32_t number; /* a kernel parameter's offset, or the index of a local */
} Home;

typedef struct Translator {
    Arena *arena;
    Diag *diag;
    const PtxModule *ptx;
    CubinHooks hooks;
    bool defers_copies;   /* see format/cubin/deferred.h */
    bool ranks_addresses; /* see cluster.h */
    IrModule *module;
    uint32_t *source_sites; /* indexed as PtxInst.source is */
    PtxBlocks blocks;       /* if there are probes */
    bool failed;

    /* Of the function being translated. */
    const PtxFunction *function;
    const uint32_t *block_numbers; /* by position, if there are probes */
    IrBuilder builder;
    IrBlock **labels;      /* by position; NULL where no branch leads */
    Cell **register_pages; /* made on demand: declared ranges can be vast and sparse */
    Home *homes;           /* one for each variable of the frame */
    Cell carry;
    Cell stack_top;      /* of alloca, if the function has any */
    uint32_t stack;      /* the local that it allocates from */
    VEC(bool) is_normal; /* by value: known not to be subnormal */

    /* Of the instruction being translated. */
    const PtxInst *inst;
    uint32_t position;
    uint32_t block_start; /* the position of its block, if there are probes */
    VEC(Write) writes;
} Translator;

#define INSTRUCTION(id, ...) void expand_##id(Translator *t);
#include "ptx/instructions.def"

/* function.c */
void translate_function(Translator *t, const PtxSymbol *symbol);
/* Reports that the instruction cannot be translated. The expansion may carry on regardless. */
void refuse(Translator *t, const char *format, ...) PRINTF_LIKE(2, 3);
/* Notes that the function is right, but uses something that the CPU does not have. */
void note_lack(Translator *t, const char *format, ...) PRINTF_LIKE(2, 3);
IrBlock *new_block(Translator *t);
/* Stops the kernel; nothing may follow in this block. */
void fault(Translator *t, CubinFault cause);
uint32_t site_at(Translator *t, uint32_t line, uint32_t column);

/* count.c */
void mark_instruction(Translator *t);

/* probe.c: before a function, before each instruction, and inside its guard. */
void probe_function(Translator *t, const PtxSymbol *symbol);
void probe_position(Translator *t);
void probe_access(Translator *t);
/* After an expansion that made the blocks from that one on. */
void probe_chunks(Translator *t, uint32_t first_block);

/* mark_async.c: for the checker, round each expansion. */
void mark_async_before(Translator *t);
void mark_async_after(Translator *t);

/* operand.c */
Value cell_read(Translator *t, Cell *cell, IrType type);
void cell_write(Translator *t, Cell *cell, Value value);
/* Carries out the writes so far; under a condition, if it is not NULL. */
void commit_writes(Translator *t, Value condition);
Value read_operand(Translator *t, const PtxOperand *source, PtxWord type);
void write_operand(Translator *t, const PtxOperand *target, Value value, bool is_signed);
/* An operand, as the type that its role gives it. */
Value get(Translator *t, unsigned index);
/* The first operand; and the predicate after its '|', if there is one. */
void put(Translator *t, Value value);
void put_second(Translator *t, Value predicate);
/* The `count` items of a vector operand. A lone scalar counts as a vector of one. */
void read_vector(Translator *t, const PtxOperand *source, unsigned count, PtxWord type,
                 Value *values);
void write_vector(Translator *t, const PtxOperand *target, unsigned count, const Value *values,
                  bool is_signed);

/* special.c */
Value read_special(Translator *t, const PtxOperand *special);
Value lane_id(Translator *t);
Value shared_bytes(Translator *t);

/* frame.c */
void enter_function(Translator *t, const PtxSymbol *symbol);
void leave_function(Translator *t);
/* The home of a parameter that is kept in cells, if `address` is inside one; else NULL. */
const Home *home_in_cells(Translator *t, const PtxOperand *address);
void load_param(Translator *t, const PtxOperand *address, IrAccess access, Value *elements);
void store_param(Translator *t, const PtxOperand *address, IrAccess access, const Value *elements);
uint32_t count_words(const PtxSymbols *params);
/* A parameter, register or constant as I64 words. */
void append_words(Translator *t, const PtxOperand *source, PtxWord constant_type, IrInsts *words);
/* Takes as many as the target holds, from an instruction or, if that is NULL, from the caller. */
void assign_words(Translator *t, const PtxOperand *target, IrInst *call, uint32_t *next_word);

/* compare.c: by the relation that the instruction names. */
Value compare_integers(Translator *t, Value x, Value y, bool is_signed);

/* call.c */
void define_system_call(Translator *t, const PtxSymbol *symbol);

/* address.c */
typedef struct Address {
    IrSpace space;
    Value base;
    int64_t offset;
} Address;

IrSpace space_of(PtxWord word);
/* The space that the instruction names, or GENERIC. */
IrSpace named_space(const Translator *t);
/* Sees through an alias, and refuses what is not defined. */
const PtxSymbol *resolve(Translator *t, const PtxSymbol *symbol);
Value symbol_address(Translator *t, const PtxSymbol *symbol);
Address get_address(Translator *t, unsigned index, IrSpace space);
Value generic_address(Translator *t, Address address);
/* Whether a generic address is in the shared, local or parameter space. */
Value lies_in_window(Translator *t, Value address, IrSpace space);

/* barrier.c: tells an mbarrier that bytes which it expects have been written. */
void mbarrier_deliver(Translator *t, Address mbarrier, Value bytes);

/* memory.c: the order and scope that the instruction names, or else those given. */
IrOrder named_order(const Translator *t, IrOrder otherwise);
IrScope named_scope(const Translator *t, IrScope otherwise);
/* The operation that it names, on `type`. `flushes` is for the subnormals in a sum of floats. */
IrAtomic named_atomic(const Translator *t, PtxWord type, bool flushes);

static inline bool has(const Translator *t, PtxWord word)
{
    return ptx_has(t->inst->opcode, word);
}

static inline bool named(const Translator *t, const char *name)
{
    return ptx_is_named(t->inst->opcode, name);
}

/* The first of the instruction's words within a run of words.def, or PTX_NONE. */
static inline PtxWord word_among(const Translator *t, PtxWord first, PtxWord last)
{
    const PtxOpcode *opcode = t->inst->opcode;
    for (unsigned i = 0; i < opcode->word_count; i++) {
        if (opcode->words[i] >= first && opcode->words[i] <= last)
            return opcode->words[i];
    }
    return PTX_NONE;
}

static inline PtxWord type_at(const Translator *t, unsigned index)
{
    return t->inst->opcode->types[index];
}

static inline const PtxOperand *operand(const Translator *t, unsigned index)
{
    return &t->inst->operands[index];
}

static inline bool is_given(const Translator *t, unsigned index)
{
    return index < t->inst->opcode->role_count && operand(t, index)->kind != PTX_ABSENT;
}

static inline IrType ir_type_of(PtxWord type)
{
    return ir_type_of_bits(ptx_bits(type));
}
