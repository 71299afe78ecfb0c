/* Some programs include this name, though cuda_fp16.h has all that they need. */
#pragma once

#include <cuda_fp16.h>
