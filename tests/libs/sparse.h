// Sparse and dense operands for cuSPARSE, made from host matrices.
#pragma once
#include "algebra.h"
#include <cusparse.h>

constexpr auto CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;
constexpr auto PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE, FLIP = CUSPARSE_OPERATION_TRANSPOSE;
constexpr auto I32 = CUSPARSE_INDEX_32I;
constexpr auto ZERO = CUSPARSE_INDEX_BASE_ZERO, ONE = CUSPARSE_INDEX_BASE_ONE;
constexpr auto BY_ROW = CUSPARSE_ORDER_ROW, BY_COLUMN = CUSPARSE_ORDER_COL;
inline cusparseHandle_t handle;

struct Sparse {
    int rows, columns, count;
    cusparseFormat_t format;
    cusparseIndexBase_t base;
    Array major = 0, minor = 0, values = 0;
    cusparseSpMatDescr_t descriptor;

    Sparse(const Matrix &a, cusparseFormat_t format = CSR, cusparseIndexBase_t base = ZERO,
           bool wide = false, cudaDataType t = type)
        : rows(a.rows), columns(a.columns), format(format), base(base)
    {
        Matrix lines = a.op(format == CSC);
        std::vector<int> offsets = {base}, line, place;
        std::vector<Number> entries;
        for (int i = 0; i < lines.rows; i++, offsets.push_back(entries.size() + base))
            for (int j = 0; j < lines.columns; j++)
                if (lines(i, j) != 0.0)
                    line.push_back(i + base), place.push_back(j + base),
                        entries.push_back(lines(i, j));
        count = entries.size();
        major = integers(format == COO ? line : offsets, wide ? CUDA_R_64I : CUDA_R_32I);
        minor = integers(place, major.t);
        values = Array(column_of(entries), t);
        auto index = wide ? CUSPARSE_INDEX_64I : I32;
        REQUIRE(format == COO   ? cusparseCreateCoo(&descriptor, rows, columns, count, major, minor,
                                                    values, index, base, t)
                : format == CSR ? cusparseCreateCsr(&descriptor, rows, columns, count, major, minor,
                                                    values, index, index, base, t)
                                : cusparseCreateCsc(&descriptor, rows, columns, count, major, minor,
                                                    values, index, index, base, t));
    }
    operator cusparseSpMatDescr_t() const
    {
        return descriptor;
    }

    void allocate(int entries)
    {
        count = entries;
        if (format == COO)
            major = Array(count, 1, major.t);
        minor = Array(count, 1, minor.t);
        values = Array(count, 1, values.t);
        REQUIRE((format == COO   ? cusparseCooSetPointers
                 : format == CSR ? cusparseCsrSetPointers
                                 : cusparseCscSetPointers)(descriptor, major, minor, values));
    }
    void allocate()
    {
        int64_t m, n, entries;
        REQUIRE(cusparseSpMatGetSize(descriptor, &m, &n, &entries));
        allocate(entries);
    }

    Matrix read() const
    {
        Matrix lines = Matrix(rows, columns).op(format == CSC), starts = major.read(),
               places = minor.read(), entries = values.read();
        for (int at = 0, i = 0; at < count; at++) {
            while (format != COO && starts(i + 1).real() - int(base) <= at)
                i++;
            lines(format == COO ? int(starts(at).real()) - base : i,
                  int(places(at).real()) - base) = entries(at);
        }
        return lines.op(format == CSC);
    }
};

// Stored with one element of padding after each line.
struct Dense {
    Array values;
    cusparseOrder_t order;
    cusparseDnMatDescr_t descriptor;

    static Matrix padded(const Matrix &a)
    {
        return {a.rows + 1, a.columns, [&](int i, int j) { return i < a.rows ? a(i, j) : 99; }};
    }
    Dense(const Matrix &a, cusparseOrder_t order = BY_COLUMN, cudaDataType t = type)
        : values(padded(a.op(order == BY_ROW)), t), order(order)
    {
        REQUIRE(cusparseCreateDnMat(&descriptor, a.rows, a.columns, values.rows, values, t, order));
    }
    operator cusparseDnMatDescr_t() const
    {
        return descriptor;
    }
    Matrix read() const
    {
        return values.read().part(values.rows - 1, values.columns).op(order == BY_ROW);
    }
};

struct Vector : Array {
    cusparseDnVecDescr_t descriptor;
    Vector(const Matrix &a, cudaDataType t = type) : Array(a, t)
    {
        REQUIRE(cusparseCreateDnVec(&descriptor, rows, data, t));
    }
    operator cusparseDnVecDescr_t() const
    {
        return descriptor;
    }
    operator cusparseConstDnVecDescr_t() const
    {
        return descriptor;
    }
};

inline cusparseMatDescr_t general(cusparseIndexBase_t base = ZERO)
{
    cusparseMatDescr_t traits;
    REQUIRE(cusparseCreateMatDescr(&traits));
    REQUIRE(cusparseSetMatIndexBase(traits, base));
    return traits;
}

// Asks for the size of `routine`'s buffer, then calls it, or its phase `suffix`.
#define BUFFERED(routine, suffix, ...)                                 \
    do {                                                               \
        size_t bytes;                                                  \
        REQUIRE(routine##_bufferSize(handle, __VA_ARGS__, &bytes));    \
        REQUIRE(routine##suffix(handle, __VA_ARGS__, scratch(bytes))); \
    } while (0)
