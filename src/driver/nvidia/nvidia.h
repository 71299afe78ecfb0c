/* The table filled from NVIDIA's libcuda.so.1. Entries are the driver's own functions, and handles
 * its own handles; only those that take an image pass through us, to have a fatbin unwrapped. */
#pragma once

#include "driver/table.h"

typedef struct NvidiaProblem {
    bool card_is_present;
    char text[768];
} NvidiaProblem;

/* Sets the entries that the driver has. False unless a driver and a card answer. */
bool nvidia_fill(DriverTable *table, NvidiaProblem *problem);

/* The driver's own cuGetProcAddress, for what the table lacks: graphics, and other versions. */
CUresult nvidia_find_function(const char *name, void **function, int version, cuuint64_t flags,
                              CUdriverProcAddressQueryResult *status);

/* Tries the fatbins on the first GPU. Where that is the only one, the libraries are kept for the
 * cuLibraryLoadData calls that follow, so the trial costs nothing. */
bool nvidia_can_load(const void *const *images, size_t count, NvidiaProblem *problem);
void nvidia_forget_image(const void *image);

/* Within this folder. */

extern DriverTable nvidia; /* as libcuda.so.1 has it */
void nvidia_wrap_loaders(DriverTable *table);
void nvidia_fill_from_older_symbols(DriverTable *table, void *library);
