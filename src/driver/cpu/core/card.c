#include "driver/cpu/core/card.h"

#include <stdatomic.h>

#include "driver/cpu.h"
#include "format/fatbin/fatbin.h"

/* The compiler's default. An older card takes such code too, so that programs need no special
 * build to run on it. */
enum { DEFAULT_CODE_ARCH = 75 };

static _Atomic(const GpuCard *) chosen, suited;

const GpuCard *card_model(void)
{
    const GpuCard *card = card_is_emulated() ? chosen : suited, *none = NULL;
    if (card)
        return card;
    atomic_compare_exchange_strong(&suited, &none, gpu_find_card("a100"));
    return suited;
}

bool card_is_emulated(void)
{
    return chosen != NULL;
}

uint32_t card_code_arch(void)
{
    return max_u32(card_model()->arch, DEFAULT_CODE_ARCH);
}

bool card_choose(const char *name)
{
    return (chosen = gpu_find_card(name)) != NULL;
}

void card_suit(uint32_t arch)
{
    const GpuCard *hopper = gpu_find_card("h100");
    if (arch >= hopper->arch)
        suited = hopper;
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
