/* Passes over the vector IR. Each decides one thing, and returns whether it changed anything.
 *
 * The program keeps its meaning through each, with one exception: once accesses have their forms,
 * it is right again only after vopt_check_alignment and vopt_guard_vectors. */
#pragma once

#include "assembler/vector_ir/builder.h"

/* ---- Control flow ---- */

/* With the block's shape known, a condition on the thread's number alone is a constant in each
 * group. Groups that agree on a region's conditions get a version of it with those constants. */
bool vopt_version_warps(VirKernel *kernel);

/* A block of several rows is a tile, whose rows continue in the next block. Makes the loop over a
 * coarse block's blocks the inner one, so that memory is walked in order. */
bool vopt_interchange_groups(VirKernel *kernel);

/* Runs a short side of a divergent branch whether or not a lane takes it, to save a test that is
 * hard to predict. */
bool vopt_speculate_blocks(VirKernel *kernel);

/* Usually every lane is on. Gives blocks and loops a second version for that case, without masks.
 */
bool vopt_version_masks(VirKernel *kernel);

/* At `if (i < n)`, all lanes usually go one way. Tests for that with a few scalar operations, so
 * that the branch is a jump and no vector need be compared. */
bool vopt_settle_branches(VirKernel *kernel);

/* ---- Accesses ---- */

/* Guards the checker's hooks, so that C is called only when it may have something to say; a plain
 * access that the checker allows is then made inline. */
bool vopt_guard_hooks(VirKernel *kernel);

/* Makes tex1Dfetch a load, under a guard that tests the texture's format and bounds. */
bool vopt_inline_fetches(VirKernel *kernel);

/* Makes each access ask for the memory that a later block, or the next turn of a loop, will use. */
bool vopt_prefetch(VirKernel *kernel);

/* Where the rows of a block load the same memory, one row's registers serve them all. */
bool vopt_share_rows(VirKernel *kernel);

/* Gives each access the quickest form that the shape of its address allows.
 * Guarantees: STAGE_FORMS. */
bool vopt_select_forms(VirKernel *kernel);

/* A lock for a whole vector costs less than a locked instruction for each 16 bytes. Makes packed
 * atomics take one, if all of the kernel's other atomics can too. */
bool vopt_lock_lines(VirKernel *kernel);

/* A GPU refuses a misaligned access. Puts a check before each inline one that may be so. */
bool vopt_check_alignment(VirKernel *kernel);

/* Many addresses that vary in theory step evenly in practice: a clamp acts only at an edge, and
 * i % width wraps only at the end of a row. Puts a vector access under a guard that tests this. */
bool vopt_speculate_addresses(VirKernel *kernel);

/* Tells the user how the kernel is scheduled, and what has become of each access. */
bool vopt_explain(VirKernel *kernel);

/* An unrolled walk along a row, or the fields of a structure, need only one move for each lane. */
bool vopt_merge_gathers(VirKernel *kernel);

/* Keeps what follows from a load that all blocks make, so that later warps need not shuffle and
 * convert it again. */
bool vopt_memoise(VirKernel *kernel);

/* A vector access is wrong if an index wraps within it, or if its idle lanes would touch memory
 * that they must not. Guards each that may be so, with a slower form for that case. */
bool vopt_guard_vectors(VirKernel *kernel);

/* Lets a simple kernel's stores bypass the caches when a launch writes more than those hold. */
bool vopt_stream_stores(VirKernel *kernel);

/* Takes uniform terms, and a scale, off a gather's address, so that 32-bit indices can serve. */
bool vopt_index_gathers(VirKernel *kernel);

/* ---- Values ---- */

/* With AVX-512, looks up in a vector each float that follows from a field of at most four bits. */
bool vopt_tabulate(VirKernel *kernel);

/* Reads a vector from the frame where it is used, so that it takes up no register until then. */
bool vopt_sink_reads(VirKernel *kernel);

/* Turns the moves and products of a warp's tiles into operations from memory to memory.
 * Guarantees: no MATRIX_LOAD or MATRIX_STORE is left. Slots may now be written through their
 *             addresses, so no pass that moves reads of slots may follow. */
bool vopt_inline_tiles(VirKernel *kernel);

/* Where an index is some offset plus the thread's number, tries vector moves before a gather or a
 * scatter. If the offset is gathered, tries scalar loads for it. */
bool vopt_find_runs(VirKernel *kernel);

/* Drops what has no effect and no use. */
bool vopt_remove_dead_code(VirKernel *kernel);
