/* The CPU has one algorithm, which takes every problem that a GPU takes and needs no workspace. */
#pragma once

#include <cublasLt.h>
#include <stdbool.h>

/* Whether this library made it. */
bool algorithm_is_known(const cublasLtMatmulAlgo_t *algorithm);
