/* libNVVM's options. */
#include <string.h>

#include "base/options.h"
#include "compiler/nvvm/stages.h"

#define FIELD(kind, name) option_set_##kind, offsetof(Settings, name)

/* clang-format off */
static const Option rows[] = {
    {"arch", NULL, "compute_NN", FIELD(string, arch), NULL},
    {"opt", NULL, "N", FIELD(number, optimisation), NULL},
    {"ftz", NULL, "0|1", FIELD(choice, flushes_subnormals), NULL},
    {"prec-sqrt", NULL, "0|1", FIELD(choice, precise_root), NULL},
    {"prec-div", NULL, "0|1", FIELD(choice, precise_division), NULL},
    {"fma", NULL, "0|1", FIELD(choice, fuses), NULL},
    {"maxreg", NULL, "N", FIELD(number, max_registers), NULL},
    {&NVVM_OPTION_CHECK[1], NULL, NULL, FIELD(flag, is_for_checker), NULL},
    /* Lines are kept whenever the module has them, and our LTO IR is PTX. */
    {"g", NULL, NULL, NULL, 0, NULL},
    {"generate-line-info", NULL, NULL, NULL, 0, NULL},
    {"gen-lto", NULL, NULL, NULL, 0, NULL},
    {"jump-table-density", NULL, "N", NULL, 0, NULL},
    {"split-compile", NULL, "N", NULL, 0, NULL},
    {"Ofast-compile", NULL, "LEVEL", NULL, 0, NULL},
};
/* clang-format on */

static bool is_known_arch(const char *arch)
{
    if (!starts_with(arch, "compute_"))
        return false;
    char *suffix;
    unsigned long number = strtoul(arch + strlen("compute_"), &suffix, 10);
    bool is_known = false;
    for (unsigned i = 0; targets_current(i); i++)
        is_known |= targets_current(i) == number;
    return is_known && (!*suffix || strcmp(suffix, "a") == 0 || strcmp(suffix, "f") == 0);
}

bool settings_read(Settings *settings, Diag *diag, const Text *request)
{
    static const OptionTable table = {rows, ARRAY_LEN(rows), true};
    Arena *arena = diag->text.arena;
    *settings = (Settings){.arch = "compute_75",
                           .optimisation = 3,
                           .precise_root = true,
                           .precise_division = true,
                           .fuses = true};
    Words given = message_strings(arena, request, FIELD_OPTION);
    VEC_PUSH(arena, &given, NULL);
    for (const char *const *words = given.items; *words && !diag->errors;) {
        if (!option_take(&table, &words, settings, diag))
            diag_error(diag, NOWHERE, "%s is an unsupported option", *words);
    }
    if (!diag->errors && !is_known_arch(settings->arch))
        diag_error(diag, NOWHERE, "-arch=%s is an unsupported option", settings->arch);
    if (!diag->errors && settings->optimisation > 3)
        diag_error(diag, NOWHERE, "-opt=%u is an unsupported option", settings->optimisation);
    return !diag->errors;
}
