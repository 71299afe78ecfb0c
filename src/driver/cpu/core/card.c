#include "driver/cpu/core/card.h"

#include <stdatomic.h>
#include <strings.h>

#include "base/util.h"
#include "driver/cpu.h"
#include "format/fatbin/fatbin.h"

/* From the oldest, which is the default. */
static const CardModel models[] = {
    {"a100", 80, 163 << 10, 164 << 10, 108, .has_clusters = false, .has_tensor_maps = false},
    {"h100", 90, 227 << 10, 228 << 10, 132, .has_clusters = true, .has_tensor_maps = true},
};

static _Atomic(const CardModel *) chosen, suited = models;

const CardModel *card_model(void)
{
    const CardModel *model = chosen;
    return model ? model : suited;
}

bool card_choose(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(models); i++) {
        if (strcasecmp(name, models[i].name) == 0) {
            chosen = &models[i];
            return true;
        }
    }
    return false;
}

void card_suit(uint32_t arch)
{
    const CardModel *wanted = models, *present = suited;
    while (wanted + 1 < models + ARRAY_LEN(models) && wanted[1].arch <= arch)
        wanted++;
    while (present < wanted && !atomic_compare_exchange_weak(&suited, &present, wanted))
        continue;
}

void cpu_suit_card(const void *image)
{
    Fatbin fatbin;
    FatbinImage oldest;
    if (fatbin_open_unsized(&fatbin, image) != FATBIN_OK)
        return;
    if (fatbin_best_image(&fatbin, FATBIN_PTX, 0, &oldest) ||
        fatbin_best_image(&fatbin, FATBIN_CPU_CUBIN, 0, &oldest))
        card_suit(oldest.arch);
}
