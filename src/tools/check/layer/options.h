/* What `heddle check` asked for, and the checker's own memory. */
#pragma once

#include "tools/check/model/kinds.h"

typedef struct CheckOptions {
    CheckSet checks;
    uint64_t deadline_ns; /* 0 for none */
    bool stops;
    const char *folder;
} CheckOptions;

extern CheckOptions check_options;

/* False if this process is not being checked. */
bool check_options_read(void);

static inline bool check_wants(CheckKind kind)
{
    return check_options.checks & CHECK_BIT(kind);
}

/* Zeroed, for free(). A checker that carried on without its records would pass faulty programs, so
 * these end the process instead of failing. */
void *check_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
_Noreturn void check_give_up(const char *what);
#define CHECK_NEW(type) ((type *)check_alloc(1, sizeof(type)))
