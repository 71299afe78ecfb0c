#include "assembler/codegen/lines.h"

#include <string.h>

#include "assembler/codegen/debug.h"

static void add_flag(const Emitter *e, const char *name, unsigned value)
{
    LLVMAddModuleFlag(e->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(const_i32(e, value)));
}

void lines_begin(Emitter *e, const IrModule *module)
{
    static const char producer[] = "Heddle";
    LineTable *lines = e->lines = ARENA_NEW(e->arena, LineTable);
    lines->module = module;
    lines->builder = LLVMCreateDIBuilder(e->module);
    lines->files = ARENA_ARRAY(e->arena, LLVMMetadataRef, module->files.count);
    for (uint32_t i = 0; i < module->files.count; i++) {
        const char *path = module->files.items[i];
        lines->files[i] = LLVMDIBuilderCreateFile(lines->builder, path, strlen(path), "", 0);
    }
    LLVMDIBuilderCreateCompileUnit(
        lines->builder, LLVMDWARFSourceLanguageC_plus_plus, lines->files[module->files.count > 1],
        producer, strlen(producer), !e->options->debug, "", 0, 0, "", 0,
        e->options->debug ? LLVMDWARFEmissionFull : LLVMDWARFEmissionLineTablesOnly, 0, false,
        false, "", 0, "", 0);
    add_flag(e, "Debug Info Version", LLVMDebugMetadataVersion());
    add_flag(e, "Dwarf Version", 4);
}

LLVMMetadataRef lines_new_subprogram(const Emitter *e, const char *name, uint32_t site)
{
    const LineTable *lines = e->lines;
    const CubinSite *place = &lines->module->sites.items[site];
    LLVMMetadataRef file = lines->files[place->file];
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(lines->builder, file, NULL, 0, LLVMDIFlagZero);
    return LLVMDIBuilderCreateFunction(lines->builder, file, name, strlen(name), "", 0, file,
                                       place->line, type, true, true, place->line, LLVMDIFlagZero,
                                       !e->options->debug);
}

void lines_begin_function(Emitter *e, const char *name, uint32_t site)
{
    if (!e->lines)
        return;
    e->lines->function = lines_new_subprogram(
        e, e->options->debug ? debug_function_name(e, e->kernel->plan->fn) : name, site);
    LLVMSetSubprogram(e->fn.self, e->lines->function);
    if (e->options->debug)
        debug_begin_function(e);
    e->lines->site = UINT32_MAX;
    lines_set(e, site);
}

void lines_set(const Emitter *e, uint32_t site)
{
    LineTable *lines = e->lines;
    if (!lines || lines->site == site)
        return;
    lines->site = site;
    if (lines->debugger) {
        LLVMSetCurrentDebugLocation2(e->builder, debug_location(e, site));
        return;
    }
    const CubinSite *place = &lines->module->sites.items[site];
    LLVMMetadataRef scope = LLVMDIBuilderCreateLexicalBlockFile(lines->builder, lines->function,
                                                                lines->files[place->file], 0);
    LLVMSetCurrentDebugLocation2(e->builder, LLVMDIBuilderCreateDebugLocation(
                                                 e->llvm, place->line, place->column, scope, NULL));
}

void lines_end(Emitter *e)
{
    if (!e->lines)
        return;
    LLVMDIBuilderFinalize(e->lines->builder);
    LLVMDisposeDIBuilder(e->lines->builder);
    e->lines = NULL;
}
