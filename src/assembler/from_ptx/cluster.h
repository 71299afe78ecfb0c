/* A block's place in its cluster, and the addresses of the other blocks' shared memory. */
#pragma once

#include "assembler/from_ptx/translator.h"

/* Axis 3 is the fourth part of a special register, which is 0. */
Value cluster_extent(Translator *t, unsigned axis);
Value place_in_cluster(Translator *t, unsigned axis);
Value cluster_blocks(Translator *t);
Value cluster_rank(Translator *t);

/* An I64 address in .shared::cluster, from a register that may hold only its low half. */
Value widen_cluster_address(Translator *t, Value address);
/* The same place in the shared memory of the block with that I32 rank. Both are I64. */
Value map_to_rank(Translator *t, Value address, Value rank);
/* Whether an I64 distance from the block's own shared memory leads into any block's. */
Value lies_in_cluster(Translator *t, Value address);

/* An address in shared memory is usually a distance from the running block's own, which costs
 * nothing. That will not do in a module that stores what mapa gives, as another block may read it.
 * There Translator.ranks_addresses is set, and registers hold distances from the first block's. */
bool stores_mapped_addresses(Arena *arena, const PtxModule *ptx);
/* From the first kind of I64 address to what the module's registers hold, and back. */
Value export_shared_address(Translator *t, Value address);
Value import_shared_address(Translator *t, Value address);
