/* Some programs include this name, though cuda_bf16.h has all that they need. */
#pragma once

#include <cuda_bf16.h>
