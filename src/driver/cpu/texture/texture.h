/* Texture and surface objects. */
#pragma once

#include "kernel_rt/image/image.h"

ImageFinder texture_find_image;
