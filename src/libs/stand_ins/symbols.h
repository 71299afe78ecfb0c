/* The two ways to define one of NVIDIA's symbols. */
#pragma once

#include "driver/api.h"

#define STAND_IN_JOIN_(a, b) a##b
#define STAND_IN_JOIN(a, b) STAND_IN_JOIN_(a, b)
#define STAND_IN_UNIQUE(prefix) STAND_IN_JOIN(prefix, __COUNTER__)

/* Exports `function`, which is static, under the string `symbol`. */
#define EXPORT_AS(symbol, function)                                 \
    __typeof__(function) STAND_IN_UNIQUE(exported_) __asm__(symbol) \
        __attribute__((visibility("default"), alias(#function)));

/* Defines a static function that passes its arguments to `target`. */
#define FORWARDER(Result, function, target, ...)                               \
    __attribute__((unused)) static Result function(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                                          \
        return (target)(DRIVER_ARGS(__VA_ARGS__));                             \
    }

/* Says that the function is not supported, and returns `status`. */
int stand_in_refuse(const char *name, int status);

/* Defines a function that we lack. It reads no arguments, so it serves any signature. It is weak,
 * and gives way to a true definition in the same library. */
#define LACKING(name, status)                                                             \
    __attribute__((visibility("default"), weak)) int lacking_##name(void) __asm__(#name); \
    int lacking_##name(void)                                                              \
    {                                                                                     \
        return stand_in_refuse(#name, status);                                            \
    }
