#include "text.h"

#include <string.h>

#include "assembler/from_ptx/translate.h"
#include "ptx/parser.h"

Reading read_ptx(Arena *arena, const char *text)
{
    Diag diag = {.text.arena = arena};
    const PtxModule *module = ptx_parse(arena, &diag, "t.ptx", text, strlen(text));
    if (module && !translate_module(arena, &diag, module, (IrOptions){0}))
        module = NULL;
    return (Reading){module, text_string(&diag.text)};
}

const PtxSymbol *find_symbol(const PtxSymbols *symbols, const char *name)
{
    VEC_FOR_EACH (symbol, symbols) {
        if (strcmp((*symbol)->name, name) == 0)
            return *symbol;
    }
    return NULL;
}
