/* What becomes of a product's sums: D = activation(alpha sums + beta C + bias). */
#pragma once

#include "libs/blas/matrix.h"

typedef enum {
    ACTIVATION_NONE,
    ACTIVATION_RELU,
    ACTIVATION_GELU,
    ACTIVATION_RELU_GRADIENT,
    ACTIVATION_GELU_GRADIENT
} Activation;

/* Everything after `d` is optional, and only for real types. */
typedef struct Epilogue {
    Wide alpha, beta; /* C is not read if beta is zero */
    Matrix c, d;
    bool computes_in_half;
    const float *alphas, *betas; /* one for each row, as further factors */
    Matrix bias;                 /* one column */
    Activation activation;
    /* The activation's input, which a gradient reads and the others write. ReLU keeps one bit for
     * each element, in a matrix of bytes. */
    Matrix aux;
    const float *d_scale, *aux_scale;
    float *d_largest, *aux_largest; /* are raised to the largest magnitude before scaling */
    Matrix row_sums;                /* one column, which receives the sums of D's rows */
} Epilogue;

/* Whether there is more to do than the BLAS's own alpha and beta. */
bool epilogue_is_extended(const Epilogue *epilogue);

/* `sums` may be D itself, and may be overwritten. */
void epilogue_apply(const Epilogue *epilogue, Matrix sums);
