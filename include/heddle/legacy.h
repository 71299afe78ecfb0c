/* Marks what CUDA has removed and Heddle keeps, since nvcc 13 refuses source that uses it. */
#ifndef HEDDLE_LEGACY_H
#define HEDDLE_LEGACY_H

#ifdef HEDDLE_NO_LEGACY_WARNINGS
#define __HEDDLE_LEGACY(_replacement)
#else
#define __HEDDLE_LEGACY(_replacement) __attribute__((__deprecated__("gone from CUDA 13; use " _replacement)))
#endif

#endif
