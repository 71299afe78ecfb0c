/* Shared libraries in this process, and the calls on a thread's stack. */
#pragma once

#include <limits.h>

#include "base/util.h"

#define CXX_LIBRARY "libstdc++.so.6"

/* Loads the library in the file `fd`, which may be in memory. On failure dlerror says why. */
void *library_open_descriptor(int fd);

/* Heddle's libraries that stand in for NVIDIA's, under NVIDIA's names, export this. */
#define STAND_IN_MARK heddle_stand_in

/* As dlopen, but passes over Heddle's stand-in for the library, and looks further along the
 * loader's path. On failure `why` is valid until this thread next uses the loader. */
void *library_open_genuine(const char *name, int flags, const char **why);

/* The program or library that is mapped at some address. */
typedef struct LoadedObject {
    const void *identity; /* NULL if none is */
    const char *path;     /* as the loader was given it; "" for the program */
    uintptr_t bias;       /* an address in memory less the same address in the file */
} LoadedObject;

LoadedObject library_at(uintptr_t address);
/* The stretch of a program or library that holds `address` and is mapped alike, such as its code.
 * Its size is 0 if there is none. */
typedef struct LoadedSegment {
    uintptr_t start, size;
} LoadedSegment;

LoadedSegment library_segment_at(uintptr_t address);
/* A number that grows whenever a library is loaded. */
uint64_t library_load_count(void);
/* Whether `test` holds for the path of the program or of any library that is loaded. */
bool library_any(bool (*test)(const char *path));
/* The real path of the folder of the library that holds `address`. */
bool library_folder(const void *address, char folder[PATH_MAX]);

/* The return addresses on this thread's stack, innermost first. The first call loads a library, so
 * make one before any in a signal handler. */
int stack_trace(void **returns, int capacity);
/* The end of the frame on this thread's stack that holds `address`; 0 if that is not known. */
uint64_t stack_frame_end(uint64_t address);
