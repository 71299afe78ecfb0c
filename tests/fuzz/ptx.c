/* A text is either refused with a message, or translates and survives linking. */
#include <string.h>

#include "assembler/from_ptx/translate.h"
#include "fuzzer.h"
#include "ptx/link.h"
#include "ptx/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = {.text.arena = &arena};
    const PtxModule *ptx = ptx_parse(&arena, &diag, "f.ptx", (const char *)data, size);
    CubinHooks hooks = size % 2 ? CUBIN_HOOKS_PROFILE : CUBIN_HOOKS_NONE;
    const IrModule *module =
        ptx ? translate_module(&arena, &diag, ptx, (IrOptions){.hooks = hooks}) : NULL;
    assert(!module == (diag.errors > 0));
    if (module) {
        PtxLinkInput input = {"f.ptx", (const char *)data, size, false};
        const char *linked = ptx_link(&arena, &diag, &input, 1);
        assert(linked ? ptx_parse(&arena, &diag, "linked.ptx", linked, strlen(linked)) != NULL
                      : diag.errors > 0);
    }
    arena_free(&arena);
    return 0;
}
