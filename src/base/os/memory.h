/* Pages of the address space, and files that live in memory. */
#pragma once

#include "base/util.h"

/* Zeroed pages that cost nothing until they are touched; or NULL. munmap frees them. */
void *memory_reserve(size_t size);
/* Maps the file `fd`, or zeroed pages for -1, at `address` if that is free. */
bool memory_map_at(void *address, size_t size, int protection, int fd);

void memory_prefer_huge_pages(void *start, size_t size, bool prefers);
/* A forked child does not get these pages. */
void memory_withhold_from_children(void *start, size_t size);
/* Gives whole pages back to the system, after which they read as zeros. */
bool memory_discard(void *start, size_t size, bool is_file);

bool memory_is_mapped(uint64_t address);
/* Copies as much as can be read, without a fault, and returns how much that was. */
size_t memory_peek(uint64_t address, void *to, size_t size);

/* An empty file that is closed on exec; or -1. */
int memory_file_create(const char *name);
/* Claims the disk's blocks for a part of a file, so that writing it through a mapping cannot raise
 * SIGBUS. Returns 0 or an errno value. */
int memory_claim_file_blocks(int fd, uint64_t offset, uint64_t size);
