/* The transforms of all the lines along one axis, which is all that cuFFT needs of an FFT library.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A real line of length n has n / 2 + 1 bins. No transform is normalised. */
typedef enum { LINE_FORWARD, LINE_INVERSE, LINE_FROM_REAL, LINE_TO_REAL } LineKind;

enum { LINES_AXES = 4 };

/* Each line's output lies apart from the input of every other line. */
typedef struct Lines {
    LineKind kind;
    bool is_double;
    int axis;
    size_t counts[LINES_AXES]; /* of the real side, if there is one */
    const char *in;
    char *out;
    const size_t *in_steps, *out_steps; /* in bytes, for each axis */
} Lines;

/* False if memory ran out. */
bool lines_transform(const Lines *lines);

#ifdef __cplusplus
}
#endif
