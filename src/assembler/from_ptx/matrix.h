/* What a warp's and a warpgroup's matrix products share. */
#pragma once

#include "assembler/from_ptx/emit.h"
#include "kernel_rt/routines/fragment.h"

TileType tile_type(PtxWord type);
/* The type of a register that holds such elements. */
PtxWord tile_register_type(TileType type);
