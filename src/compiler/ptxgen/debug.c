/* Puts what Clang knows of each variable into the name of its stack slot: see debug_names.h. */
#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"
#include "format/cubin/debug_names.h"

typedef LLVMMetadataRef Node;

/* The C API names few operands of debug information. */
enum { SUBRANGE_COUNT = 0, VARIABLE_NAME = 1, BLOCK_PARENT = 1, VARIABLE_TYPE = 3 };
enum { TYPE_BASE = 5, TYPE_ELEMENTS = 6 };
enum { TAG_ARRAY = 0x01, TAG_ENUM = 0x04, TAG_MEMBER = 0x0d, TAG_POINTER = 0x0f };
enum { TAG_REFERENCE = 0x10, TAG_INHERITANCE = 0x1c, TAG_RVALUE_REFERENCE = 0x42 };
/* LLVM cuts a name short at 1024 characters. */
enum { LONGEST_DESCRIPTION = 900, DEEPEST_RECORD = 4 };

static Values operands(const Unit *unit, Node node)
{
    LLVMValueRef value = LLVMMetadataAsValue(unit->context, node);
    Values all = {.count = LLVMGetMDNodeNumOperands(value)};
    all.items = ARENA_ARRAY(unit->arena, LLVMValueRef, all.count);
    LLVMGetMDNodeOperands(value, all.items);
    return all;
}

static LLVMValueRef operand_value(const Unit *unit, Node node, unsigned index)
{
    Values all = operands(unit, node);
    return index < all.count ? all.items[index] : NULL;
}

static Node operand(const Unit *unit, Node node, unsigned index)
{
    LLVMValueRef value = operand_value(unit, node, index);
    return value ? LLVMValueAsMetadata(value) : NULL;
}

static void put_number(Text *out, uint64_t number)
{
    text_printf(out, "%llu_", (unsigned long long)number);
}

static void put_text(Text *out, const char *text, size_t length)
{
    put_number(out, length);
    for (size_t i = 0; i < length; i++)
        text_append(out, isalnum((unsigned char)text[i]) ? &text[i] : "_", 1);
}

static const char *type_name(const Unit *unit, Node type)
{
    size_t length = 0;
    const char *name = LLVMDITypeGetName(type, &length);
    return length ? arena_strndup(unit->arena, name, length) : "";
}

static void put_name(const Unit *unit, Text *out, Node type)
{
    const char *name = type_name(unit, type);
    put_text(out, name, strcspn(name, "<"));
}

static DwarfEncoding encoding_of(const char *name)
{
    if (strstr(name, "char"))
        return strstr(name, "unsigned") ? DWARF_UNSIGNED_CHAR : DWARF_SIGNED_CHAR;
    if (strstr(name, "loat") || strstr(name, "double"))
        return DWARF_FLOAT;
    return strstr(name, "bool")       ? DWARF_BOOLEAN
           : strstr(name, "unsigned") ? DWARF_UNSIGNED
                                      : DWARF_SIGNED;
}

static void put_type(const Unit *unit, Text *out, Node type, unsigned depth);

static void put_record(const Unit *unit, Text *out, Node type, unsigned depth)
{
    Node list = depth ? operand(unit, type, TYPE_ELEMENTS) : NULL;
    Values elements = list ? operands(unit, list) : (Values){0};
    Text members = {.arena = unit->arena};
    unsigned count = 0;
    VEC_FOR_EACH (each, &elements) {
        Node member = LLVMValueAsMetadata(*each);
        unsigned tag = LLVMGetDINodeTag(member);
        if ((tag != TAG_MEMBER && tag != TAG_INHERITANCE) ||
            LLVMDITypeGetFlags(member) &
                (LLVMDIFlagStaticMember | LLVMDIFlagBitField | LLVMDIFlagVirtual))
            continue;
        Node base = operand(unit, member, TYPE_BASE);
        put_name(unit, &members, tag == TAG_MEMBER ? member : base);
        put_number(&members, LLVMDITypeGetOffsetInBits(member) / 8);
        put_type(unit, &members, base, depth - 1);
        count++;
    }
    text_printf(out, "%c", DEBUG_RECORD);
    put_name(unit, out, type);
    put_number(out, LLVMDITypeGetSizeInBits(type) / 8);
    put_number(out, count);
    text_puts(out, text_string(&members));
}

static void put_dimensions(const Unit *unit, Text *out, Node array)
{
    Values ranges = operands(unit, operand(unit, array, TYPE_ELEMENTS));
    VEC_FOR_EACH (range, &ranges) {
        LLVMValueRef count = operand_value(unit, LLVMValueAsMetadata(*range), SUBRANGE_COUNT);
        text_printf(out, "%c", DEBUG_ARRAY);
        put_number(out, count && LLVMIsAConstantInt(count) ? LLVMConstIntGetZExtValue(count) : 0);
    }
}

/* Records show their members to that depth. */
static void put_type(const Unit *unit, Text *out, Node type, unsigned depth)
{
    unsigned tag = type ? LLVMGetDINodeTag(type) : 0;
    LLVMMetadataKind kind = type ? LLVMGetMetadataKind(type) : LLVMMDTupleMetadataKind;
    if (kind == LLVMDIBasicTypeMetadataKind && LLVMDITypeGetSizeInBits(type)) {
        text_printf(out, "%c", DEBUG_BASIC);
        put_name(unit, out, type);
        put_number(out, LLVMDITypeGetSizeInBits(type) / 8);
        put_number(out, encoding_of(type_name(unit, type)));
    } else if (tag == TAG_POINTER || tag == TAG_REFERENCE || tag == TAG_RVALUE_REFERENCE) {
        text_printf(out, "%c", DEBUG_POINTER);
        put_type(unit, out, operand(unit, type, TYPE_BASE), min_u32(depth, 2));
    } else if (kind == LLVMDIDerivedTypeMetadataKind || tag == TAG_ENUM || tag == TAG_ARRAY) {
        if (tag == TAG_ARRAY)
            put_dimensions(unit, out, type);
        put_type(unit, out, operand(unit, type, TYPE_BASE), depth);
    } else if (kind == LLVMDICompositeTypeMetadataKind) {
        put_record(unit, out, type, depth);
    } else {
        text_printf(out, "%c", DEBUG_VOID);
    }
}

static Node enclosing(const Unit *unit, Node scope)
{
    LLVMMetadataKind kind = LLVMGetMetadataKind(scope);
    return kind == LLVMDILexicalBlockMetadataKind || kind == LLVMDILexicalBlockFileMetadataKind
               ? operand(unit, scope, BLOCK_PARENT)
               : NULL;
}

typedef struct Function {
    Unit *unit;
    LLVMValueRef value;
    Node subprogram;
    LLVMValueRef last_parameter; /* its slot: slots keep the order of the parameters */
    Map last_lines;              /* of each scope */
} Function;

static void note_line(Function *function, Node location)
{
    uintptr_t line = LLVMDILocationGetLine(location);
    for (Node scope = LLVMDILocationGetScope(location); scope;
         scope = enclosing(function->unit, scope)) {
        if ((uintptr_t)map_get(&function->last_lines, (void *)&scope, sizeof scope) >= line)
            return;
        map_put(&function->last_lines, (void *)&scope, sizeof scope, (void *)line);
    }
}

static void describe(const Function *function, LLVMValueRef slot, Node variable, DebugRole role,
                     const char *symbol)
{
    const Unit *unit = function->unit;
    LLVMValueRef identifier = operand_value(unit, variable, VARIABLE_NAME);
    unsigned length = 0;
    const char *name = identifier ? LLVMGetMDString(identifier, &length) : NULL;
    Node scope = role == DEBUG_SHARED ? function->subprogram : LLVMDIVariableGetScope(variable);
    for (unsigned depth = DEEPEST_RECORD + 1; length && depth-- > 0;) {
        Text out = {.arena = unit->arena};
        text_printf(&out, "%.*s%c%c", (int)length, name, DEBUG_NAME_MARK, role);
        put_number(&out, role == DEBUG_PARAMETER ? LLVMDISubprogramGetLine(function->subprogram)
                                                 : LLVMDIVariableGetLine(variable));
        put_number(&out, (uintptr_t)map_get(&function->last_lines, (void *)&scope, sizeof scope));
        if (symbol)
            put_text(&out, symbol, strlen(symbol));
        put_type(unit, &out, operand(unit, variable, VARIABLE_TYPE), depth);
        if (out.length <= LONGEST_DESCRIPTION) {
            value_rename(slot, out.bytes);
            return;
        }
    }
}

static LLVMValueRef new_slot(const Function *function, LLVMTypeRef type)
{
    LLVMBuilderRef builder = function->unit->builder;
    LLVMPositionBuilderBefore(
        builder, function->last_parameter
                     ? LLVMGetNextInstruction(function->last_parameter)
                     : LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function->value)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    return LLVMBuildAlloca(builder, type, "");
}

/* A structure that is passed by value has no slot until it is given one. */
static LLVMValueRef copy_to_slot(const Function *function, LLVMValueRef argument)
{
    const Unit *unit = function->unit;
    LLVMTypeRef type = argument_byval_type(argument);
    if (!type)
        return NULL;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    LLVMValueRef slot = new_slot(function, type);
    LLVMSetAlignment(slot, max_u32(LLVMGetAlignment(slot), 16));
    LLVMReplaceAllUsesWith(argument, slot);
    LLVMBuildMemCpy(unit->builder, slot, 1, argument, LLVMABIAlignmentOfType(layout, type),
                    LLVMConstInt(LLVMInt64TypeInContext(unit->context),
                                 LLVMABISizeOfType(layout, type), false));
    return slot;
}

static void describe_declared(Function *function, LLVMDbgRecordRef record)
{
    LLVMValueRef place = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare
                             ? LLVMDbgVariableRecordGetValue(record, 0)
                             : NULL;
    bool is_argument = place && LLVMIsAArgument(place);
    LLVMValueRef slot = is_argument ? copy_to_slot(function, place) : place;
    if (!slot || !LLVMIsAAllocaInst(slot))
        return;
    bool is_parameter = is_argument || strstr(value_name(slot), ".addr");
    describe(function, slot, LLVMDbgVariableRecordGetVariable(record),
             is_parameter ? DEBUG_PARAMETER : DEBUG_LOCAL, NULL);
    if (is_parameter)
        function->last_parameter = slot;
}

static void describe_shared(const Function *function, LLVMValueRef global)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        Node node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) != LLVMDIGlobalVariableExpressionMetadataKind)
            continue;
        Node variable = LLVMDIGlobalVariableExpressionGetVariable(node);
        if (LLVMDIVariableGetScope(variable) == function->subprogram)
            describe(function, new_slot(function, LLVMInt8TypeInContext(function->unit->context)),
                     variable, DEBUG_SHARED, value_name(global));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void describe_function(Function *function)
{
    Unit *unit = function->unit;
    Values instructions = function_instructions(unit->arena, function->value);
    Node opening = LLVMDIBuilderCreateDebugLocation(unit->context,
                                                    LLVMDISubprogramGetLine(function->subprogram),
                                                    0, function->subprogram, NULL);
    VEC_FOR_EACH (each, &instructions) {
        /* Parameters must be in their slots before the first line begins. */
        if (LLVMIsAStoreInst(*each) && LLVMIsAArgument(LLVMGetOperand(*each, 0)))
            LLVMInstructionSetDebugLoc(*each, opening);
        if (LLVMInstructionGetDebugLoc(*each))
            note_line(function, LLVMInstructionGetDebugLoc(*each));
    }
    VEC_FOR_EACH (each, &instructions)
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(*each); record;
             record = LLVMGetNextDbgRecord(record))
            describe_declared(function, record);
    FOR_EACH_GLOBAL (global, unit->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == ADDRESS_SPACE_SHARED)
            describe_shared(function, global);
}

void debug_describe_variables(Unit *unit)
{
    FOR_EACH_FUNCTION (value, unit->module) {
        Function function = {unit, value, LLVMGetSubprogram(value), NULL, {.arena = unit->arena}};
        if (function.subprogram && !LLVMIsDeclaration(value))
            describe_function(&function);
    }
}

/* The C API cannot change a compile unit, but its text can be. */
bool debug_keep_only_lines(Unit *unit)
{
    static const char full[] = "emissionKind: FullDebug";
    char *rest = LLVMPrintModuleToString(unit->module), *printed = rest, *message = NULL;
    Text text = {.arena = unit->arena};
    for (char *found; (found = strstr(rest, full)); rest = found + strlen(full))
        text_printf(&text, "%.*semissionKind: DebugDirectivesOnly", (int)(found - rest), rest);
    text_puts(&text, rest);
    LLVMDisposeMessage(printed);
    /* Types would take new names beside their old selves, so they get a context of their own. */
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, LLVMContextGetDiagnosticHandler(unit->context),
                                    LLVMContextGetDiagnosticContext(unit->context));
    unit->context = context;
    unit->builder = LLVMCreateBuilderInContext(context);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text.bytes, text.length, "", true);
    return !LLVMParseIRInContext(context, buffer, &unit->module, &message) ||
           diag_error(unit->diag, NOWHERE, "internal: %s", message);
}
