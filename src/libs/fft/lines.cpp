/* Lines on pocketfft, which takes any length, and several lines at once in the lanes of a vector.
 */
#include "libs/fft/lines.h"

/* The caller spreads the lines over the cores that the device may use. */
#define POCKETFFT_NO_MULTITHREADING
#include <new>
#include <pocketfft.hpp>

namespace
{

template <class Real> void transform(const Lines &lines)
{
    using Complex = std::complex<Real>;
    const pocketfft::shape_t shape(lines.counts, lines.counts + LINES_AXES);
    const pocketfft::stride_t in(lines.in_steps, lines.in_steps + LINES_AXES);
    const pocketfft::stride_t out(lines.out_steps, lines.out_steps + LINES_AXES);
    const size_t axis = lines.axis;
    switch (lines.kind) {
    case LINE_FORWARD:
    case LINE_INVERSE:
        return pocketfft::c2c(shape, in, out, {axis}, lines.kind == LINE_FORWARD,
                              (const Complex *)lines.in, (Complex *)lines.out, Real(1));
    case LINE_FROM_REAL:
        return pocketfft::r2c(shape, in, out, axis, pocketfft::FORWARD, (const Real *)lines.in,
                              (Complex *)lines.out, Real(1));
    case LINE_TO_REAL:
        return pocketfft::c2r(shape, in, out, axis, pocketfft::BACKWARD, (const Complex *)lines.in,
                              (Real *)lines.out, Real(1));
    }
}

} // namespace

bool lines_transform(const Lines *lines)
{
    try {
        if (lines->is_double)
            transform<double>(*lines);
        else
            transform<float>(*lines);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
