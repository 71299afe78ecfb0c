// Small dense matrices on the host, and device arrays whose element type is chosen as the test
// runs.
#pragma once
#include "buffer.h"
#include <cmath>
#include <complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

using Number = std::complex<double>;
constexpr cudaDataType BLAS_TYPES[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
inline cudaDataType type; // of the case that is running

inline bool is_complex(cudaDataType t = type)
{
    return t == CUDA_C_32F || t == CUDA_C_64F;
}
inline cudaDataType real_type()
{
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// Calls the routine for `type`. A complex routine may have a name of its own.
#define TYPED2(prefix, real, complex, ...)                         \
    REQUIRE(type == CUDA_R_32F   ? prefix##S##real(__VA_ARGS__)    \
            : type == CUDA_R_64F ? prefix##D##real(__VA_ARGS__)    \
            : type == CUDA_C_32F ? prefix##C##complex(__VA_ARGS__) \
                                 : prefix##Z##complex(__VA_ARGS__))
#define TYPED(prefix, name, ...) TYPED2(prefix, name, name, __VA_ARGS__)

struct Matrix {
    int rows, columns;
    std::vector<Number> values; // column by column

    Matrix(int rows, int columns) : rows(rows), columns(columns), values(rows * columns)
    {
    }
    template <class F> Matrix(int rows, int columns, F entry) : Matrix(rows, columns)
    {
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++)
                (*this)(i, j) = entry(i, j);
    }
    Number &operator()(int i, int j = 0)
    {
        return values[i + j * rows];
    }
    Number operator()(int i, int j = 0) const
    {
        return values[i + j * rows];
    }

    // 0 leaves it as it is, 1 transposes, and 2 also conjugates.
    Matrix op(int how) const
    {
        return how == 0 ? *this : Matrix(columns, rows, [&](int i, int j) {
            return how == 2 ? conj((*this)(j, i)) : (*this)(j, i);
        });
    }
    Matrix adjoint() const
    {
        return op(2);
    }
    Matrix part(int m, int n, int first_column = 0) const
    {
        return {m, n, [&](int i, int j) { return (*this)(i, first_column + j); }};
    }
    Matrix lower(bool unit = false) const
    {
        return {rows, columns, [&](int i, int j) {
                    return i == j && unit ? 1 : i >= j ? (*this)(i, j) : 0;
                }};
    }
    Matrix upper(bool unit = false) const
    {
        return op(1).lower(unit).op(1);
    }
    Matrix where(const Matrix &mask) const
    {
        return {rows, columns, [&](int i, int j) { return mask(i, j) != 0.0 ? (*this)(i, j) : 0; }};
    }
    Matrix as_diagonal() const
    {
        return {rows, rows, [&](int i, int j) { return i == j ? (*this)(i) : 0; }};
    }
};

inline Matrix operator*(const Matrix &a, const Matrix &b)
{
    Matrix c(a.rows, b.columns);
    for (int j = 0; j < b.columns; j++)
        for (int k = 0; k < a.columns; k++)
            for (int i = 0; i < a.rows; i++)
                c(i, j) += a(i, k) * b(k, j);
    return c;
}
inline Matrix operator*(Number x, const Matrix &a)
{
    return {a.rows, a.columns, [&](int i, int j) { return x * a(i, j); }};
}
inline Matrix operator+(const Matrix &a, const Matrix &b)
{
    return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}
inline Matrix identity(int n)
{
    return {n, n, [](int i, int j) { return double(i == j); }};
}

inline int random_below(int limit)
{
    static unsigned seed = 1;
    return ((seed = seed * 1664525u + 1013904223u) >> 16) % limit;
}
// Small whole numbers, of which one in `sparsity` is not zero.
inline Matrix random_matrix(int rows, int columns, int sparsity = 1)
{
    return {rows, columns, [&](int, int) {
                if (random_below(sparsity))
                    return Number();
                int real = random_below(6) - 3;
                return Number(real + (real >= 0), is_complex() ? random_below(5) - 2 : 0);
            }};
}
inline Matrix dominant(const Matrix &a)
{
    return a + 32.0 * identity(a.rows);
}
inline Matrix hermitian(const Matrix &a)
{
    return a + a.adjoint();
}

inline size_t size_of(cudaDataType t)
{
    return t == CUDA_R_8I                                          ? 1
           : t == CUDA_R_16F || t == CUDA_R_16BF                   ? 2
           : t == CUDA_C_64F                                       ? 16
           : t == CUDA_R_64F || t == CUDA_C_32F || t == CUDA_R_64I ? 8
                                                                   : 4;
}

template <class F> void with_type(cudaDataType t, void *at, F f)
{
    switch (t) {
    case CUDA_R_8I: return f((signed char *)at, 1);
    case CUDA_R_32I: return f((int *)at, 1);
    case CUDA_R_64I: return f((long long *)at, 1);
    case CUDA_R_16F: return f((__half *)at, 1);
    case CUDA_R_16BF: return f((__nv_bfloat16 *)at, 1);
    case CUDA_R_32F:
    case CUDA_C_32F: return f((float *)at, 1 + is_complex(t));
    default: return f((double *)at, 1 + is_complex(t));
    }
}

inline void encode(cudaDataType t, void *at, Number x)
{
    with_type(t, at, [&](auto *parts, int count) {
        for (int i = 0; i < count; i++)
            parts[i] = std::remove_reference_t<decltype(*parts)>(i ? x.imag() : x.real());
    });
}

inline Number decode(cudaDataType t, void *at)
{
    Number x;
    with_type(t, at, [&](auto *parts, int count) {
        x = Number(double(parts[0]), count > 1 ? double(parts[1]) : 0);
    });
    return x;
}

// A scalar on the host.
struct Scalar {
    alignas(16) char bytes[16];
    Scalar(Number x, cudaDataType t = type)
    {
        encode(t, bytes, x);
    }
    template <class T> operator T *() const
    {
        return (T *)bytes;
    }
};

// A matrix on the device. Its memory lasts until the test ends.
struct Array {
    int rows, columns;
    cudaDataType t;
    char *data;

    Array(const Matrix &a, cudaDataType t = type) : rows(a.rows), columns(a.columns), t(t)
    {
        std::vector<char> bytes(a.values.size() * size_of(t) + 16);
        for (size_t i = 0; i < a.values.size(); i++)
            encode(t, &bytes[i * size_of(t)], a.values[i]);
        REQUIRE(cudaMalloc(&data, bytes.size()));
        REQUIRE(cudaMemcpy(data, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    }
    Array(int rows, int columns = 1, cudaDataType t = type) : Array(Matrix(rows, columns), t)
    {
    }
    template <class T> operator T *() const
    {
        return (T *)data;
    }

    Matrix read() const
    {
        Matrix a(rows, columns);
        std::vector<char> bytes(a.values.size() * size_of(t) + 16);
        REQUIRE(cudaMemcpy(bytes.data(), data, bytes.size(), cudaMemcpyDeviceToHost));
        for (size_t i = 0; i < a.values.size(); i++)
            a.values[i] = decode(t, &bytes[i * size_of(t)]);
        return a;
    }
};

template <class T> Matrix column_of(const std::vector<T> &values)
{
    return {int(values.size()), 1, [&](int i, int) { return Number(values[i]); }};
}
inline Array integers(const std::vector<int> &values, cudaDataType t = CUDA_R_32I)
{
    return {column_of(values), t};
}
inline Array scratch(size_t bytes)
{
    return {int(bytes / 4 + 1), 1, CUDA_R_32I};
}

inline void show(const char *label, const Matrix &a)
{
    printf("%s:", label);
    for (Number x : a.values)
        printf(" %g", std::round(x.real() * 1000) / 1000 + 0.0);
    printf("\n");
}

inline int comparisons;
inline void expect_near(const Matrix &found, const Matrix &wanted, int line)
{
    double error = found.values.size() == wanted.values.size() ? 0 : INFINITY, scale = 1;
    for (size_t i = 0; error < INFINITY && i < wanted.values.size(); i++) {
        error += abs(found.values[i] - wanted.values[i]);
        scale += abs(wanted.values[i]);
    }
    comparisons++;
    if (!(error <= scale * (real_type() == CUDA_R_64F ? 1e-11 : 1e-4)))
        printf("line %d, type %d, comparison %d: off by %g in %g\n", line, type, comparisons, error,
               scale);
}
#define EXPECT(found, ...) expect_near(found, __VA_ARGS__, __LINE__)

inline void for_each_type(const char *label, void (*test)())
{
    comparisons = 0;
    for (cudaDataType each : BLAS_TYPES)
        type = each, test();
    printf("%s: %d comparisons\n", label, comparisons);
    fflush(stdout);
}
#define RUN(test) for_each_type(#test, test)
