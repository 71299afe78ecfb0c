/* What the operators need of the device. */
#pragma once

#include <ATen/core/Generator.h>
#include <c10/core/Allocator.h>

#include "cuda_support.h"

namespace heddle
{

c10::Allocator *device_allocator();
/* The CPU generator behind a `cuda` one, or behind the device's default. */
at::Generator host_generator(const std::optional<at::Generator> &generator);
at::Generator default_generator();
/* The bytes that tensors hold now, and the most that they have held since the last reset. */
std::vector<int64_t> memory_figures(bool resets_peak);

} // namespace heddle
