/* What `heddle cc` tells the front end beyond Clang's own options. */
#pragma once

#include "compiler/front_end/clang.h"

namespace heddle
{

struct Settings {
    const char *own_headers = "";
    bool relaxed_constexpr = false, extended_lambda = false;
    bool default_device = false; /* NVRTC's: what names no execution space is for the device */
    bool exports_device_entities = false;
    bool warnings_are_errors = false, crossings_are_errors = false;
    bool names_refused_options = false; /* and compiles nothing */

    /* Heddle's headers and Clang's are written for Clang, and overload by execution space. */
    bool is_written_for_clang(StringRef path) const
    {
        bool is_own = path.starts_with(own_headers) && !path.contains("/cccl/");
        return is_own || path.contains("/lib/clang/");
    }
};

} // namespace heddle
