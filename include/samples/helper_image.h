/* PGM and PPM images, files of numbers, and comparisons of results, under the names that the CUDA
 * samples gave them. A loader allocates with malloc if the pointer that it is given is null. */
#ifndef COMMON_HELPER_IMAGE_H_
#define COMMON_HELPER_IMAGE_H_

#include <assert.h>
#include <math.h>
#include <stdint.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include <helper_string.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

namespace __heddle {

inline bool __complain(const char *path, const char *fault)
{
    std::cerr << path << ": " << fault << std::endl;
    return false;
}

struct __image {
    unsigned __width, __height, __channels;
    std::vector<unsigned char> __bytes;

    size_t __pixels() const { return size_t(__width) * __height; }

    static unsigned __read_number(std::istream &file)
    {
        std::string comment;
        while ((file >> std::ws).peek() == '#')
            std::getline(file, comment);
        unsigned number = 0;
        file >> number;
        return number;
    }

    bool __load(const char *path)
    {
        std::ifstream file(path, std::ios::binary);
        std::string magic;
        if (!(file >> magic) || (magic != "P5" && magic != "P6"))
            return __complain(path, file.is_open() ? "is not a binary PGM or PPM image" : "cannot be opened");
        __channels = magic == "P5" ? 1 : 3;
        __width = __read_number(file);
        __height = __read_number(file);
        if (__read_number(file) > 255 || !file.ignore())
            return __complain(path, "has a bad header, or more than 8 bits in a channel");
        __bytes.assign(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
        return __bytes.size() / __channels >= __pixels() || __complain(path, "is cut short");
    }

    bool __save(const char *path) const
    {
        std::ofstream file(path, std::ios::binary);
        file << (__channels == 1 ? "P5\n" : "P6\n") << __width << "\n" << __height << "\n255\n";
        std::copy(__bytes.begin(), __bytes.end(), std::ostreambuf_iterator<char>(file));
        return file.flush().good() || __complain(path, "cannot be written");
    }
};

/* A float pixel runs from 0 to 1. */
template <class _T> inline _T __from_byte(unsigned char byte) { return _T(byte); }
template <> inline float __from_byte<float>(unsigned char byte) { return float(byte) / 255.0f; }
template <class _T> inline unsigned char __to_byte(_T value) { return (unsigned char)value; }
inline unsigned char __to_byte(float value) { return (unsigned char)(value * 255.0f); }

/* Gives each pixel `stride` elements, or if that is 0, as many as the file has. Extra ones are 0. */
template <class _T> inline bool __load_pixels(const char *path, _T **data, unsigned *width, unsigned *height, unsigned stride)
{
    __image image;
    if (!image.__load(path))
        return false;
    stride = stride ? stride : image.__channels;
    if (!*data && !(*data = static_cast<_T *>(malloc(sizeof(_T) * stride * image.__pixels()))))
        return __complain(path, "does not fit in memory");
    *width = image.__width;
    *height = image.__height;
    for (size_t i = 0; i < image.__pixels(); i++) {
        for (unsigned c = 0; c < stride; c++)
            (*data)[i * stride + c] = __from_byte<_T>(c < image.__channels ? image.__bytes[i * image.__channels + c] : 0);
    }
    return true;
}

template <class _T>
inline bool __save_pixels(const char *path, const _T *data, unsigned width, unsigned height, unsigned channels, unsigned stride)
{
    __image image = {width, height, channels, std::vector<unsigned char>()};
    for (size_t i = 0; i < image.__pixels() * channels; i++)
        image.__bytes.push_back(__to_byte(data[i / channels * stride + i % channels]));
    return image.__save(path);
}

/* Whether none differs, or with a threshold, less than that fraction. */
inline bool __few_differ(size_t different, size_t count, float threshold)
{
    if (different && threshold != 0.0f)
        printf("%4.2f(%%) of bytes mismatched (count=%d)\n", 100.0 * double(different) / double(count), int(different));
    return threshold == 0.0f ? !different : float(different) < float(count) * threshold;
}

} // namespace __heddle

template <class _T> inline bool sdkLoadPGM(const char *path, _T **data, unsigned *width, unsigned *height)
{
    return __heddle::__load_pixels(path, data, width, height, 0);
}

template <class _T> inline bool sdkSavePGM(const char *path, _T *data, unsigned width, unsigned height)
{
    return __heddle::__save_pixels(path, data, width, height, 1, 1);
}

inline bool sdkLoadPPMub(const char *path, unsigned char **data, unsigned *width, unsigned *height)
{
    return __heddle::__load_pixels(path, data, width, height, 0);
}

/* Four bytes for each pixel, in memory that these always allocate. */
inline bool sdkLoadPPM4ub(const char *path, unsigned char **data, unsigned *width, unsigned *height)
{
    *data = NULL;
    return __heddle::__load_pixels(path, data, width, height, 4);
}

template <class _T> inline bool sdkLoadPPM4(const char *path, _T **data, unsigned *width, unsigned *height)
{
    unsigned char *bytes;
    bool loaded = sdkLoadPPM4ub(path, &bytes, width, height);
    *data = reinterpret_cast<_T *>(bytes);
    return loaded;
}

inline bool sdkSavePPM4ub(const char *path, unsigned char *data, unsigned width, unsigned height)
{
    return __heddle::__save_pixels(path, data, width, height, 3, 4);
}

/* Numbers as text, after an optional line that begins with '#'. */
template <class _T> inline bool sdkReadFile(const char *path, _T **data, unsigned *count, bool = false)
{
    std::ifstream file(path);
    std::vector<_T> numbers;
    std::string comment;
    if ((file >> std::ws).peek() == '#')
        std::getline(file, comment);
    for (double number; file >> number;)
        numbers.push_back(_T(number));
    if (!file.is_open() || (*data && *count != numbers.size()))
        return __heddle::__complain(path, file.is_open() ? "has another count of numbers" : "cannot be opened");
    if (!*data && !(*data = static_cast<_T *>(malloc(sizeof(_T) * numbers.size() + 1))))
        return __heddle::__complain(path, "does not fit in memory");
    *count = unsigned(numbers.size());
    std::copy(numbers.begin(), numbers.end(), *data);
    return true;
}

template <class _T, class _S>
inline bool sdkWriteFile(const char *path, const _T *data, unsigned count, _S epsilon, bool = false, bool append = false)
{
    std::ofstream file(path, append ? std::ios::app : std::ios::out);
    if (!append)
        file << "# " << epsilon << "\n";
    for (unsigned i = 0; i < count; i++)
        file << data[i] << ' ';
    return (file << std::endl).good() || __heddle::__complain(path, "cannot be written");
}

template <class _T, class _S>
inline bool compareData(const _T *reference, const _T *data, unsigned count, _S epsilon, float threshold)
{
    size_t different = 0;
    for (unsigned i = 0; i < count; i++)
        different += !(fabsf(float(reference[i]) - float(data[i])) <= float(epsilon));
    return __heddle::__few_differ(different, count, threshold);
}

/* The same, except that an error must be below epsilon, which is at least 0.001. */
template <class _T, class _S>
inline bool compareDataAsFloatThreshold(const _T *reference, const _T *data, unsigned count, _S epsilon, float threshold)
{
    return compareData(reference, data, count, nextafterf(std::max(float(epsilon), 1e-3f), 0.0f), threshold);
}

/* Whether the error's Euclidean norm, relative to the reference's, is below epsilon. */
inline bool sdkCompareL2fe(const float *reference, const float *data, unsigned count, float epsilon)
{
    double error = 0, size = 0;
    for (unsigned i = 0; i < count; i++) {
        error += double(reference[i] - data[i]) * double(reference[i] - data[i]);
        size += double(reference[i]) * double(reference[i]);
    }
    return size >= 1e-7 && sqrt(error / size) < double(epsilon);
}

inline bool sdkComparePPM(const char *path, const char *reference_path, float epsilon, float threshold, bool = false)
{
    __heddle::__image image, reference;
    if (!image.__load(path) || !reference.__load(reference_path))
        return false;
    if (image.__width != reference.__width || image.__height != reference.__height || image.__channels != reference.__channels)
        return __heddle::__complain(path, "differs from the reference in size");
    return compareData(reference.__bytes.data(), image.__bytes.data(), unsigned(image.__pixels() * image.__channels), epsilon, threshold);
}

inline bool sdkComparePGM(const char *path, const char *reference_path, float epsilon, float threshold, bool = false)
{
    return sdkComparePPM(path, reference_path, epsilon, threshold);
}

#endif
