/* NVIDIA's SDK may be installed, and its headers must never be read. */
#pragma once

#include "compiler/driver/options.h"

/* Container images link the SDK's headers into this folder, where any compiler finds them. */
#define LOCAL_HEADERS "/usr/local/include"
#define SDK_GUARD_NAME "/sdk-guard-"

/* Whether it holds the SDK's headers, or what `heddle exec` puts in their way. */
bool sdk_is_include_folder(Arena *arena, const char *folder);

/* Where the links in LOCAL_HEADERS lead, with a final slash; or "". */
const char *sdk_linked_folder(Arena *arena);

/* Search paths that keep a plain compiler from the SDK. Both are NULL if there is none. */
typedef struct {
    const char *first; /* for CPATH */
    const char *last;  /* to follow our headers among the system's folders */
} SdkGuard;

SdkGuard sdk_guard_make(Arena *arena, Diag *diag, const char *own_headers);
