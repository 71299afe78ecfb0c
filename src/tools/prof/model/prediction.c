#include "tools/prof/model/prediction.h"

#define AS_LIMIT_INFO(id, key, name, advice) {key, name, advice},
const LimitInfo limit_info[LIMIT_COUNT] = {LIMITS(AS_LIMIT_INFO)};

Limit prediction_limit(const Prediction *prediction)
{
    Limit worst = 0;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (prediction->limit_ns[limit] > prediction->limit_ns[worst])
            worst = limit;
    return worst;
}
