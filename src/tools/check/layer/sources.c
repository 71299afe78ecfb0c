#include "tools/check/layer/sources.h"

void sources_add(const Block *block, uint64_t address, uint32_t bytes, Operation copy)
{
    Sources *sources = &block->async->sources;
    if (sources->maps[sources->newer].count * bytes > block->launch->shared_bytes) {
        sources->newer = !sources->newer;
        arena_free(&sources->arenas[sources->newer]);
        sources->maps[sources->newer] = (Map){0};
    }
    Map *map = &sources->maps[sources->newer];
    map->arena = &sources->arenas[sources->newer];
    uint64_t chunk = address / CHUNK_BYTES;
    Operation *readers = map_get(map, &chunk, sizeof chunk);
    if (!readers) {
        readers = ARENA_ARRAY(map->arena, Operation, CHUNK_WORDS);
        map_put(map, &chunk, sizeof chunk, readers);
    }
    for (uint32_t at = 0; at < bytes; at += WORD_BYTES)
        readers[(address + at) / WORD_BYTES % CHUNK_WORDS] = copy;
}

const Operation *sources_find(const Block *block, uint64_t address)
{
    const Sources *sources = &block->async->sources;
    uint64_t chunk = address / CHUNK_BYTES, word = address / WORD_BYTES % CHUNK_WORDS;
    for (unsigned age = 0; age < 2; age++) {
        const Operation *readers =
            map_get(&sources->maps[sources->newer ^ age], &chunk, sizeof chunk);
        if (readers && readers[word].kind)
            return &readers[word];
    }
    return NULL;
}

void sources_end_block(const Block *block)
{
    for (unsigned i = 0; i < 2; i++)
        arena_free(&block->async->sources.arenas[i]);
}
