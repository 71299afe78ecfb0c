/* A transform as one pass over each axis, which spreads that axis's lines over the cores. */
#include "libs/fft/transform.h"

#include <stdlib.h>
#include <string.h>

#include "libs/common/element.h"
#include "libs/common/parallel.h"
#include "libs/fft/lines.h"

_Static_assert((int)LINES_AXES == (int)AXES, "a layout is given to the FFT library as it is");

typedef struct {
    char *base;
    Layout layout;
} Array;

typedef struct {
    Lines lines;
    int divided; /* the axis along which the cores share the lines */
} Pass;

static bool run_share(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Pass *pass = context;
    Lines lines = pass->lines;
    lines.counts[pass->divided] = end - begin;
    lines.in += begin * lines.in_steps[pass->divided];
    lines.out += begin * lines.out_steps[pass->divided];
    return lines_transform(&lines);
}

static bool run_pass(const Shape *shape, Array from, Array to, int axis, LineKind kind)
{
    enum { ELEMENTS_PER_SHARE = 1 << 15 };
    Pass pass = {.lines = {kind,
                           shape_is_double(shape),
                           axis,
                           {0},
                           from.base,
                           to.base,
                           from.layout.steps,
                           to.layout.steps}};
    size_t *counts = pass.lines.counts;
    for (int i = 0; i < AXES; i++) {
        counts[i] = max_u64(from.layout.counts[i], to.layout.counts[i]);
        if (i != axis && counts[i] > counts[pass.divided])
            pass.divided = i;
    }
    const size_t slice = layout_count(&from.layout) / counts[pass.divided];
    return parallel_for(counts[pass.divided], ELEMENTS_PER_SHARE / slice, run_share, &pass);
}

/* The axes but the last are complex on both sides. */
static bool run_outer_passes(const Shape *shape, Array bins, LineKind kind)
{
    for (int axis = AXES - shape->rank; axis < LAST_AXIS; axis++)
        if (bins.layout.counts[axis] > 1 && !run_pass(shape, bins, bins, axis, kind))
            return false;
    return true;
}

/* As on a GPU, a transform to real numbers works in its input. */
static bool run_passes(const Shape *shape, Array in, Array out, bool is_inverse)
{
    if (shape_is_real(shape, OUTPUT))
        return run_outer_passes(shape, in, LINE_INVERSE) &&
               run_pass(shape, in, out, LAST_AXIS, LINE_TO_REAL);
    bool is_real = shape_is_real(shape, INPUT);
    LineKind kind = is_inverse && !is_real ? LINE_INVERSE : LINE_FORWARD;
    return run_pass(shape, in, out, LAST_AXIS, is_real ? LINE_FROM_REAL : kind) &&
           run_outer_passes(shape, out, kind);
}

typedef enum { WIDEN, NARROW } Direction;

/* Between an array of half or bfloat16, and floats without gaps. */
static void convert(Direction direction, cudaDataType type, Array narrow, float *floats)
{
    const Layout *layout = &narrow.layout;
    const size_t parts = layout->element_size / element_size(type),
                 width = layout->counts[LAST_AXIS];
    for (size_t first = 0; first < layout_count(layout); first += width) {
        char *element = narrow.base + layout_offset(layout, first);
        for (size_t i = 0; i < width; i++, element += layout->steps[LAST_AXIS]) {
            for (size_t part = 0; part < parts; part++, floats++) {
                if (direction == WIDEN)
                    *floats = (float)element_load(type, element, (ptrdiff_t)part);
                else
                    element_store(type, element, (ptrdiff_t)part, *floats);
            }
        }
    }
}

static Array floats_for(Array narrow)
{
    Layout layout = narrow.layout;
    layout.element_size *= sizeof(float) / sizeof(uint16_t);
    layout = layout_packed(layout);
    return (Array){malloc(layout_span(&layout)), layout};
}

static bool run_widened(const Shape *shape, Array in, Array out, bool is_inverse)
{
    Array from = floats_for(in), to = floats_for(out);
    bool succeeded = from.base && to.base;
    if (succeeded) {
        convert(WIDEN, shape->narrow_type, in, (float *)from.base);
        succeeded = run_passes(shape, from, to, is_inverse);
    }
    if (succeeded && shape_overwrites_input(shape))
        convert(NARROW, shape->narrow_type, in, (float *)from.base);
    if (succeeded)
        convert(NARROW, shape->narrow_type, out, (float *)to.base);
    free(from.base);
    free(to.base);
    return succeeded;
}

/* Whether, in place, each row's results fall on that row's own input. */
static bool rows_coincide(const Shape *shape, const Layout *in, const Layout *out)
{
    return !shape->is_embedded || (in->element_size == out->element_size &&
                                   memcmp(in->steps, out->steps, sizeof in->steps) == 0);
}

static bool needs_copy_of_input(const Shape *shape, Array in, Array out)
{
    if (in.base == out.base)
        return !rows_coincide(shape, &in.layout, &out.layout);
    bool has_outer_passes =
        layout_count(&in.layout) > in.layout.counts[0] * in.layout.counts[LAST_AXIS];
    return shape_is_real(shape, OUTPUT) && has_outer_passes && !shape_overwrites_input(shape);
}

bool transform_run(const Shape *shape, void *in, void *out, bool is_inverse)
{
    Array from = {in, shape_layout(shape, INPUT, in == out)};
    Array to = {out, shape_layout(shape, OUTPUT, in == out)};
    if (shape_is_narrow(shape))
        return run_widened(shape, from, to, is_inverse);
    if (!needs_copy_of_input(shape, from, to))
        return run_passes(shape, from, to, is_inverse);
    from.base = malloc(layout_span(&from.layout));
    if (!from.base)
        return false;
    memcpy(from.base, in, layout_span(&from.layout));
    bool succeeded = run_passes(shape, from, to, is_inverse);
    free(from.base);
    return succeeded;
}
