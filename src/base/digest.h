/* A cryptographic hash, for naming things by their contents: BLAKE2b-256 (RFC 7693). */
#pragma once

#include "base/util.h"

enum { DIGEST_SIZE = 32, DIGEST_HEX_SIZE = 2 * DIGEST_SIZE + 1 };

typedef struct Digest {
    unsigned char bytes[DIGEST_SIZE];
} Digest;

typedef struct Hasher {
    uint64_t state[8];
    uint64_t length;
    unsigned char block[128];
    size_t filled;
} Hasher;

Hasher hasher_start(void);
void hasher_add(Hasher *hasher, const void *bytes, size_t size);
/* Adds the terminator too, so that neighbouring strings cannot run together. */
void hasher_add_string(Hasher *hasher, const char *string);
Digest hasher_finish(Hasher *hasher);

Digest digest_of(const void *bytes, size_t size);
void digest_to_hex(const Digest *digest, char hex[DIGEST_HEX_SIZE]);
bool digest_from_hex(const char *hex, Digest *digest);
