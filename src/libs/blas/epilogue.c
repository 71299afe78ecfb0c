#include "libs/blas/epilogue.h"

#include "base/os/processor.h"
#include "base/sync.h"
#include "libs/common/parallel.h"

typedef struct {
    const Epilogue *epilogue;
    Matrix sums;
} Pass;

/* A run of one column's values, on their way from the sums to D. */
typedef struct {
    double values[LINE];
    int count;
    ptrdiff_t top, column;
} Line;

bool epilogue_is_extended(const Epilogue *e)
{
    return e->bias.elements || e->activation != ACTIVATION_NONE || e->d_scale || e->d_largest ||
           e->row_sums.elements;
}

ELEMENT_INLINE void load(Matrix matrix, const Line *line, ptrdiff_t column, double *to)
{
    line_load(matrix.type, matrix_at(matrix, line->top, column), to, line->count);
}

ELEMENT_INLINE void scale_rows(const Line *line, double *values, double factor, const float *each)
{
    for (int i = 0; i < line->count; i++)
        values[i] *= each ? factor * each[line->top + i] : factor;
}

ELEMENT_INLINE void add(Line *line, const double *terms)
{
    for (int i = 0; i < line->count; i++)
        line->values[i] += terms[i];
}

ELEMENT_INLINE void add_scaled_c(const Epilogue *e, Line *line)
{
    double terms[LINE];
    load(e->c, line, line->column, terms);
    scale_rows(line, terms, (double)e->beta, e->betas);
    for (int i = 0; i < line->count && e->computes_in_half; i++)
        terms[i] = half_to_float(double_to_half(terms[i]));
    add(line, terms);
}

/* Stores the line, multiplied by `scale` if there is one, and raises `largest` to its peak. */
static void store(const Line *line, Matrix to, const float *scale, float *largest)
{
    static Lock lock;
    if (largest) {
        double peak = 0;
        for (int i = 0; i < line->count; i++)
            peak = fmax(peak, fabs(line->values[i]));
        lock_acquire(&lock);
        *largest = fmaxf(*largest, (float)peak);
        lock_release(&lock);
    }
    double scaled[LINE];
    for (int i = 0; scale && i < line->count; i++)
        scaled[i] = line->values[i] * *scale;
    line_store(to.type, matrix_at(to, line->top, line->column), scale ? scaled : line->values,
               line->count);
}

static uint8_t *mask_of(const Epilogue *e, const Line *line)
{
    return matrix_at(e->aux, line->top / 8, line->column);
}

static void store_mask(const Epilogue *e, const Line *line)
{
    uint8_t *mask = mask_of(e, line);
    for (int i = 0; i < line->count; i++)
        mask[i / 8] = (mask[i / 8] & ~(1 << i % 8)) | (line->values[i] >= 0) << i % 8;
}

/* cuBLASLt's GELU is x (1 + tanh(u)) / 2 for a cubic u(x), which is x times a logistic function. */
static const double GELU_SLOPE = 0.7978845608028654 /* sqrt(2 / pi) */, GELU_CUBIC = 0.044715;

static double gelu_gate(double x)
{
    return 1 / (1 + exp(-2 * GELU_SLOPE * (x + GELU_CUBIC * x * x * x)));
}

static double gelu_derivative(double x)
{
    double gate = gelu_gate(x);
    return gate + 2 * GELU_SLOPE * (1 + 3 * GELU_CUBIC * x * x) * x * gate * (1 - gate);
}

ELEMENT_INLINE void activate(const Epilogue *e, Line *line)
{
    double *values = line->values, inputs[LINE];
    switch (e->activation) {
    case ACTIVATION_NONE: break;
    case ACTIVATION_RELU:
        if (e->aux.elements)
            store_mask(e, line);
        for (int i = 0; i < line->count; i++)
            values[i] = values[i] < 0 ? 0 : values[i];
        break;
    case ACTIVATION_GELU:
        if (e->aux.elements)
            store(line, e->aux, e->aux_scale, e->aux_largest);
        for (int i = 0; i < line->count; i++)
            values[i] *= gelu_gate(values[i]);
        break;
    case ACTIVATION_RELU_GRADIENT:
        for (int i = 0; i < line->count; i++)
            values[i] = mask_of(e, line)[i / 8] >> i % 8 & 1 ? values[i] : 0;
        break;
    case ACTIVATION_GELU_GRADIENT:
        load(e->aux, line, line->column, inputs);
        for (int i = 0; i < line->count; i++)
            values[i] *= gelu_derivative(inputs[i]);
        break;
    }
}

static VECTORISED void finish_line(const Pass *pass, Line *line)
{
    const Epilogue *e = pass->epilogue;
    load(pass->sums, line, line->column, line->values);
    scale_rows(line, line->values, (double)e->alpha, e->alphas);
    if (e->beta != 0)
        add_scaled_c(e, line);
    if (e->bias.elements) {
        double bias[LINE];
        load(e->bias, line, 0, bias);
        add(line, bias);
    }
    activate(e, line);
    /* The rows are summed as they were before rounding to D's type. */
    if (e->row_sums.elements)
        store(line, pass->sums, NULL, NULL);
    store(line, e->d, e->d_scale, e->d_largest);
}

static void finish_complex_column(const Epilogue *e, Matrix sums, ptrdiff_t column)
{
    for (int i = 0; i < sums.rows; i++) {
        Wide value = e->alpha * element_load(sums.type, matrix_at(sums, i, column), 0);
        if (e->beta != 0)
            value += e->beta * element_load(e->c.type, matrix_at(e->c, i, column), 0);
        element_store(e->d.type, matrix_at(e->d, i, column), 0, value);
    }
}

static void finish_real_column(const Pass *pass, ptrdiff_t column)
{
    Line line;
    line.column = column;
    for (line.top = 0; line.top < pass->sums.rows; line.top += LINE) {
        line.count = line_length(line.top, pass->sums.rows);
        finish_line(pass, &line);
    }
}

static bool finish_columns(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Pass *pass = context;
    for (size_t column = begin; column < end; column++) {
        if (is_complex(pass->sums.type))
            finish_complex_column(pass->epilogue, pass->sums, (ptrdiff_t)column);
        else
            finish_real_column(pass, (ptrdiff_t)column);
    }
    return true;
}

void epilogue_apply(const Epilogue *epilogue, Matrix sums)
{
    parallel_for(sums.columns, matrix_grain(sums), finish_columns,
                 &(Pass){.epilogue = epilogue, .sums = sums});
    if (epilogue->row_sums.elements)
        matrix_sum_rows(epilogue->row_sums, sums);
}
