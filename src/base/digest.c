#include "base/digest.h"

#include <string.h>

static const uint64_t initial[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

/* The order in which each round takes the message's words: a hexadecimal digit for each. */
static const uint64_t schedule[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
};

static inline uint64_t rotate_right(uint64_t value, unsigned count)
{
    return value >> count | value << (64 - count);
}

static inline void mix(uint64_t *v, int a, int b, int c, int d, uint64_t x, uint64_t y)
{
    v[a] += v[b] + x;
    v[d] = rotate_right(v[d] ^ v[a], 32);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 24);
    v[a] += v[b] + y;
    v[d] = rotate_right(v[d] ^ v[a], 16);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 63);
}

static void compress(Hasher *hasher, bool last)
{
    uint64_t words[16], v[16];
    memcpy(words, hasher->block, sizeof words);
    memcpy(v, hasher->state, sizeof hasher->state);
    memcpy(v + 8, initial, sizeof initial);
    hasher->length += hasher->filled;
    hasher->filled = 0;
    v[12] ^= hasher->length;
    v[14] ^= last ? UINT64_MAX : 0;
#pragma GCC unroll 12
    for (int round = 0; round < 12; round++) {
#pragma GCC unroll 8
        for (int step = 0; step < 8; step++) {
            uint64_t pair = schedule[round % 10] >> (56 - 8 * step);
            int column = step % 4, slant = step / 4; /* four columns, then four diagonals */
            mix(v, column, 4 + (column + slant) % 4, 8 + (column + 2 * slant) % 4,
                12 + (column + 3 * slant) % 4, words[pair >> 4 & 15], words[pair & 15]);
        }
    }
    for (int i = 0; i < 8; i++)
        hasher->state[i] ^= v[i] ^ v[i + 8];
}

Hasher hasher_start(void)
{
    Hasher hasher = {0};
    memcpy(hasher.state, initial, sizeof initial);
    hasher.state[0] ^= 0x01010000 | DIGEST_SIZE; /* sequential, with no key */
    return hasher;
}

void hasher_add(Hasher *hasher, const void *bytes, size_t size)
{
    for (const unsigned char *next = bytes; size > 0;) {
        if (hasher->filled == sizeof hasher->block)
            compress(hasher, false);
        size_t part = min_u64(size, sizeof hasher->block - hasher->filled);
        memcpy(hasher->block + hasher->filled, next, part);
        hasher->filled += part;
        next += part;
        size -= part;
    }
}

void hasher_add_string(Hasher *hasher, const char *string)
{
    hasher_add(hasher, string, strlen(string) + 1);
}

Digest hasher_finish(Hasher *hasher)
{
    memset(hasher->block + hasher->filled, 0, sizeof hasher->block - hasher->filled);
    compress(hasher, true);
    Digest digest;
    memcpy(digest.bytes, hasher->state, DIGEST_SIZE);
    return digest;
}

Digest digest_of(const void *bytes, size_t size)
{
    Hasher hasher = hasher_start();
    hasher_add(&hasher, bytes, size);
    return hasher_finish(&hasher);
}

static const char hex_digits[] = "0123456789abcdef";

void digest_to_hex(const Digest *digest, char hex[DIGEST_HEX_SIZE])
{
    for (size_t i = 0; i < DIGEST_SIZE; i++) {
        hex[2 * i] = hex_digits[digest->bytes[i] >> 4];
        hex[2 * i + 1] = hex_digits[digest->bytes[i] & 15];
    }
    hex[DIGEST_HEX_SIZE - 1] = '\0';
}

bool digest_from_hex(const char *hex, Digest *digest)
{
    size_t length = strspn(hex, hex_digits);
    if (length != DIGEST_HEX_SIZE - 1 || hex[length])
        return false;
    for (size_t i = 0; i < length; i++) {
        unsigned high = i % 2 ? digest->bytes[i / 2] : 0;
        digest->bytes[i / 2] =
            (unsigned char)(high << 4 | (strchr(hex_digits, hex[i]) - hex_digits));
    }
    return true;
}
