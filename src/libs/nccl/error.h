/* Saying why a call failed. */
#pragma once

#include <nccl.h>

#include "base/util.h"

enum { ERROR_TEXT_BYTES = 400 };

/* Writes a line to stderr, and keeps it for ncclGetLastError. */
void error_say(const char *format, ...) PRINTF_LIKE(1, 2);
#define FAIL(result, ...) (error_say(__VA_ARGS__), (result))
#define OUT_OF_MEMORY() FAIL(ncclSystemError, "the host has no more memory")

/* The caller's own copy of the last line. */
const char *error_last(void);
