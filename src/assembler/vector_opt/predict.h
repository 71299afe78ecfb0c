/* Predicts that a varying value steps evenly, and builds the scalar tests that would prove it. */
#pragma once

#include "assembler/vector_ir/builder.h"

typedef struct Prediction {
    VirInst *value; /* in segments, with no jump */
    VirInst *twist; /* see the role of that name; an I32, or NULL */
} Prediction;

/* False if there is no likely shape. Otherwise the uniform I1 `holds` says when the prediction is
 * right for the lanes of the access's mask. */
bool predict_address(const VirBuilder *b, const VirInst *access, Prediction *result,
                     VirInst **holds);
