/* Noticing that a program transforms what an earlier transform left in its input. A GPU lets that
 * pass, and gives wrong results. */
#pragma once

#include "libs/fft/shape.h"

/* A digest of a few of the elements at a host address. */
uint64_t reuse_sample(const void *input, const Layout *layout);

void reuse_note_overwritten(const void *input, uint64_t sample);
/* Explains the mistake, once, if the input is still as it was left. */
void reuse_check(const char *function, const void *input, uint64_t sample);
