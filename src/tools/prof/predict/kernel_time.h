/* From what a launch did to how long a GPU would take. */
#pragma once

#include "tools/prof/model/prediction.h"
#include "tools/prof/predict/usage.h"

/* Also brings the cache up to date. The launch's flops are left for the caller, but the tensor
 * cores'. */
Prediction predict_launch(Observation *observation, L2Cache *cache);

/* The part of the card that the launch takes, and so denies to the kernels of other streams. */
double predicted_share(const Prediction *prediction, const GpuCard *card);

/* The nanoseconds that so much traffic with the card's memory takes. */
double predict_memory_ns(const GpuCard *card, double read_bytes, double written_bytes);
