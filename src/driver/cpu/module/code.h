/* Which code a launch runs.
 *
 * Generic code is always at hand. Code that is specialised for a block shape is several times as
 * fast but must be assembled, so unless it is embedded or cached it is sought only once the shape
 * has cost enough, and in the background: a grid takes it up between one batch of blocks and the
 * next. */
#pragma once

#include "driver/cpu/module/module.h"

typedef enum CodeState { CODE_UNSOUGHT, CODE_ASSEMBLING, CODE_SETTLED } CodeState;

/* The record of one kernel's launches with one block shape. */
struct Code {
    Function *function;
    CubinDim block;
    _Atomic(const CubinKernel *) specialised; /* NULL until it is ready, or for good */
    _Atomic uint32_t state;                   /* a CodeState */
    _Atomic uint64_t generic_ns;              /* that workers have spent without it */
    _Atomic uint64_t worth_ns;                /* of that, before it is sought; 0 until needed */
    _Atomic uint64_t waited_ns;               /* that launches have spent waiting for it */
    _Atomic uint64_t block_ns;                /* each took in the last launch; 0 before that */
    _Atomic uint64_t grids_ended, timed_grid; /* the first is counted only so far */
    /* For a kernel that polls: see launch/grid.c. */
    _Atomic bool has_waited;
    _Atomic uint32_t backoff, blocks_to_back_off;
    Code *next;
};

/* On the launching thread. Makes the function's generic code ready, and finds the record. */
CUresult code_prepare(Function *function, CubinDim block, Code **result);

/* Whether many of its grids have run. */
bool code_is_familiar(const Code *code);

void code_begin_grid(Code *code);
void code_end_grid(Code *code, uint64_t block_ns);
/* Counts time that was spent in generic code. */
void code_charge(Code *code, uint64_t ns);
