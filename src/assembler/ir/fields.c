#include "assembler/ir/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* ---- The thread IR's tables. Their limits are no lower than PTX's. ---- */

enum { MOST_ALIGNMENT = 1 << 20, MOST_OBJECT_BYTES = 1 << 20, MOST_WORDS = 1 << 20 };
enum { MOST_IMAGE_BYTES = 128 << 20 };
#define MOST_VARIABLE_BYTES ((uint64_t)1 << 40)

static const IrWords cpus =
    IR_WORDS("a CPU", [CUBIN_CPU_X86_64] = "x86-64", [CUBIN_CPU_X86_64_V2] = "x86-64-v2",
             [CUBIN_CPU_X86_64_V3] = "x86-64-v3", [CUBIN_CPU_X86_64_V4] = "x86-64-v4",
             [CUBIN_CPU_ARM64] = "arm64");
static const IrWords hooks =
    IR_WORDS("a kind of hooks", [CUBIN_HOOKS_CHECK] = "check", [CUBIN_HOOKS_PROFILE] = "profile",
             [CUBIN_HOOKS_PREDICT] = "predict");
const IrWords ir_wait_words = IR_WORDS("a wait", NULL, "poll", "warp", "barrier", "arrive");

const IrField ir_module_fields[] = {
    IR_FIELD("sm", IrModule, target_sm, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("cpu", IrModule, options.cpu, FIELD_WORD, .words = &cpus),
    IR_FIELD("block", IrModule, options.block, FIELD_BLOCK, .most = CUBIN_MAX_BLOCK_THREADS),
    IR_FIELD("hooks", IrModule, options.hooks, FIELD_WORD, .words = &hooks),
    IR_FIELD("debug", IrModule, options.debug, FIELD_FLAG),
    IR_FIELD("unordered", IrModule, options.unordered, FIELD_FLAG),
    {0},
};

const IrField ir_variable_fields[] = {
    IR_FIELD("size", IrVariable, size, FIELD_NUMBER, .most = MOST_VARIABLE_BYTES),
    IR_FIELD("align", IrVariable, alignment, FIELD_POWER_OF_TWO, .most = MOST_ALIGNMENT),
    IR_FIELD("dynamic", IrVariable, is_dynamic, FIELD_FLAG),
    IR_FIELD("managed", IrVariable, is_managed, FIELD_FLAG),
    {0},
};

const IrField ir_relocation_fields[] = {
    IR_FIELD("offset", IrRelocation, offset, FIELD_NUMBER, .most = MOST_IMAGE_BYTES,
             .shows_zero = true),
    {0},
};

const IrField ir_kernel_fields[] = {
    IR_FIELD("max_threads", IrFunc, max_threads, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("required_block", IrFunc, required_block, FIELD_BLOCK, .most = UINT32_MAX),
    IR_FIELD("required_cluster", IrFunc, required_cluster, FIELD_BLOCK, .most = UINT32_MAX),
    IR_FIELD("needs_clusters", IrFunc, needs_clusters, FIELD_FLAG),
    IR_FIELD("max_cluster_blocks", IrFunc, max_cluster_blocks, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("grid_counts_clusters", IrFunc, grid_counts_clusters, FIELD_FLAG),
    IR_FIELD("stack", IrFunc, uses_stack, FIELD_FLAG),
    IR_FIELD("subroutines", IrFunc, has_subroutines, FIELD_FLAG),
    IR_FIELD("counter_bytes", IrFunc, counter_bytes, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("site", IrFunc, site, FIELD_SITE),
    {0},
};

const IrField ir_function_fields[] = {
    IR_FIELD("args", IrFunc, arg_words, FIELD_NUMBER, .most = MOST_WORDS),
    IR_FIELD("results", IrFunc, result_words, FIELD_NUMBER, .most = MOST_WORDS),
    IR_FIELD("site", IrFunc, site, FIELD_SITE),
    {0},
};

const IrField ir_param_fields[] = {
    IR_FIELD("name", IrObject, name, FIELD_STRING),
    IR_FIELD("size", IrObject, size, FIELD_NUMBER, .most = MOST_OBJECT_BYTES),
    IR_FIELD("align", IrObject, alignment, FIELD_POWER_OF_TWO, .most = MOST_ALIGNMENT),
    {0},
};

const IrField ir_local_fields[] = {
    IR_FIELD("name", IrObject, name, FIELD_STRING),
    IR_FIELD("size", IrObject, size, FIELD_NUMBER, .most = MOST_OBJECT_BYTES),
    IR_FIELD("align", IrObject, alignment, FIELD_POWER_OF_TWO, .most = MOST_ALIGNMENT),
    IR_FIELD("offset", IrObject, offset, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("call", IrObject, call_site, FIELD_SITE),
    {0},
};

const IrField ir_term_fields[] = {
    IR_FIELD("counter", CubinTerm, counter, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("event", CubinTerm, event, FIELD_NUMBER, .most = CUBIN_EVENT_COUNT - 1),
    IR_FIELD("amount", CubinTerm, amount, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("offset", CubinTerm, offset, FIELD_SIGNED),
    IR_FIELD("site", CubinTerm, site, FIELD_SITE),
    {0},
};

const IrField ir_block_fields[] = {
    IR_FIELD("region", IrBlock, starts_region, FIELD_FLAG),
    IR_FIELD("wait", IrBlock, wait, FIELD_WORD, .words = &ir_wait_words),
    IR_FIELD("divergent", IrBlock, forces_divergence, FIELD_FLAG),
    IR_FIELD("serial", IrBlock, runs_by_lane, FIELD_FLAG),
    IR_FIELD("rank", IrBlock, rank, FIELD_NUMBER, .most = UINT32_MAX),
    {0},
};

const IrField ir_site_fields[] = {
    IR_FIELD("file", CubinSite, file, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("line", CubinSite, line, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("column", CubinSite, column, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("in", CubinSite, inlined_at, FIELD_SITE),
    {0},
};

/* ---- Printing and reading ---- */

typedef union FieldValue {
    uint8_t byte;
    uint32_t word;
    uint64_t wide;
    CubinDim block;
    const char *string;
    uint8_t bytes[sizeof(CubinDim)];
} FieldValue;

static uint64_t as_number(FieldValue value, size_t size)
{
    return size == 1 ? value.byte : size == sizeof value.word ? value.word : value.wide;
}

static FieldValue from_number(uint64_t number, size_t size)
{
    if (size == 1)
        return (FieldValue){.byte = (uint8_t)number};
    return size == sizeof(uint32_t) ? (FieldValue){.word = (uint32_t)number}
                                    : (FieldValue){.wide = number};
}

void ir_print_string(Text *out, const char *string)
{
    text_puts(out, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (isprint(*c) && *c != '"' && *c != '\\')
            text_append(out, c, 1);
        else
            text_printf(out, "\\%02x", *c);
    }
    text_puts(out, "\"");
}

static void print_value(Text *out, const IrField *field, FieldValue value)
{
    uint64_t number = as_number(value, field->size);
    CubinDim block = value.block;
    switch (field->kind) {
    case FIELD_SIGNED: text_printf(out, "%" PRId64, (int64_t)number); break;
    case FIELD_WORD: text_puts(out, ir_word(field->words, number)); break;
    case FIELD_SITE: text_printf(out, "!%" PRIu64, number); break;
    case FIELD_BLOCK: text_printf(out, "%u,%u,%u", block.x, block.y, block.z); break;
    case FIELD_STRING: ir_print_string(out, value.string); break;
    default: text_printf(out, "%" PRIu64, number); break;
    }
}

static bool is_zero(const IrField *field, FieldValue value)
{
    static const uint8_t zeros[sizeof value.bytes];
    if (field->kind == FIELD_STRING)
        return !value.string || !*value.string;
    return memcmp(value.bytes, zeros, field->size) == 0;
}

void ir_print_fields(Text *out, const IrField *fields, const void *object)
{
    for (const IrField *field = fields; field->name; field++) {
        FieldValue value = {.bytes = {0}};
        memcpy(&value, (const char *)object + field->offset, field->size);
        if (is_zero(field, value) && !field->shows_zero)
            continue;
        text_printf(out, " %s%s", field->name, field->kind == FIELD_FLAG ? "" : "=");
        if (field->kind != FIELD_FLAG)
            print_value(out, field, value);
    }
}

/* Extents that are left out are 1. */
static CubinDim read_block(IrReader *reader, uint64_t most)
{
    uint32_t extents[3] = {1, 1, 1}, count = 0;
    do
        extents[count++] = (uint32_t)ir_read_unsigned(reader, TOKEN_NUMBER, most);
    while (count < ARRAY_LEN(extents) && ir_accept_mark(reader, ','));
    return (CubinDim){extents[0], extents[1], extents[2]};
}

static uint64_t read_number(IrReader *reader, const IrField *field)
{
    switch (field->kind) {
    case FIELD_WORD: return ir_read_one_of(reader, field->words);
    case FIELD_SITE: return ir_read_site(reader);
    case FIELD_SIGNED:
        return ir_number_bits(reader, ir_read_token(reader, TOKEN_NUMBER, "a number"), IR_I64);
    default: break;
    }
    SrcLoc at = reader->token.at;
    uint64_t number = ir_read_unsigned(reader, TOKEN_NUMBER, field->most);
    if (field->kind == FIELD_POWER_OF_TWO && !is_power_of_two(number))
        ir_reader_error(reader, at, "'%s' must be a power of two", field->name);
    return number;
}

static FieldValue read_value(IrReader *reader, const IrField *field)
{
    if (field->kind == FIELD_FLAG)
        return from_number(true, field->size);
    ir_read_mark(reader, '=');
    if (field->kind == FIELD_BLOCK)
        return (FieldValue){.block = read_block(reader, field->most)};
    if (field->kind == FIELD_STRING)
        return (FieldValue){.string = ir_read_token(reader, TOKEN_STRING, "a string").text};
    return from_number(read_number(reader, field), field->size);
}

static const IrField *accept_field(IrReader *reader, const IrField *fields)
{
    for (const IrField *field = fields; field->name; field++)
        if (ir_accept_word(reader, field->name))
            return field;
    return NULL;
}

void ir_read_fields(IrReader *reader, const IrField *fields, void *object)
{
    for (const IrField *field = NULL; (field = accept_field(reader, fields));) {
        FieldValue value = read_value(reader, field);
        memcpy((char *)object + field->offset, &value, field->size);
    }
}

void ir_read_last_fields(IrReader *reader, const IrField *fields, void *object)
{
    ir_read_fields(reader, fields, object);
    if (reader->token.kind == TOKEN_WORD) {
        Text names = {.arena = reader->arena};
        for (const IrField *field = fields; field->name; field++)
            text_printf(&names, "%s%s", field == fields ? "one of " : ", ", field->name);
        ir_reader_expected(reader, text_string(&names));
    }
    ir_read_line_end(reader);
}
