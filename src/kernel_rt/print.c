#include "kernel_rt/print.h"

#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/float_bits.h"
#include "base/text.h"

/* Beyond this much, a GPU loses text; we write it early instead. */
enum { HELD_BYTES = 8 << 20, SPEC_BYTES = 64, WIDEST_FIELD = 1 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char held[HELD_BYTES];
static _Atomic size_t held_length;

static void write_held(void)
{
    fwrite(held, 1, held_length, stdout);
    held_length = 0;
}

void print_flush(void)
{
    if (!held_length)
        return;
    pthread_mutex_lock(&lock);
    write_held();
    fflush(stdout);
    pthread_mutex_unlock(&lock);
}

void print_hold(const PrintBuffer *buffer)
{
    const char *text = buffer->bytes;
    size_t length = buffer->length;
    if (!length)
        return;
    pthread_mutex_lock(&lock);
    if (length > HELD_BYTES - held_length)
        write_held();
    if (length > HELD_BYTES) {
        fwrite(text, 1, length, stdout);
    } else {
        memcpy(held + held_length, text, length);
        held_length += length;
    }
    pthread_mutex_unlock(&lock);
}

/* One thread's call. Its memory is read only by our own code, and with no lock held, because a wild
 * pointer leaves by a jump. */
typedef struct Printer {
    PrintBuffer *buffer;
    const char *format;
    uint64_t next_argument;
    int argument_count;
    LocalLayout layout;
    uint64_t local_start; /* if that is interleaved; `next_argument` then counts from here */
} Printer;

static char *make_room(PrintBuffer *buffer, size_t size)
{
    size_t needed = buffer->length + size;
    if (needed > buffer->capacity) {
        char *larger = realloc(buffer->bytes, 2 * needed);
        buffer->has_lost_text |= !larger;
        if (!larger)
            return NULL;
        buffer->bytes = larger;
        buffer->capacity = 2 * needed;
    }
    return buffer->bytes + buffer->length;
}

static void append(PrintBuffer *buffer, const char *text, size_t length)
{
    char *room = length ? make_room(buffer, length) : NULL;
    if (room) {
        memcpy(room, text, length);
        buffer->length += length;
    }
}

static locale_t plain_locale;

static void make_locale(void)
{
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void append_formatted(PrintBuffer *buffer, const char *spec, ...)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    locale_t programs = uselocale(plain_locale);
    for (size_t size = SPEC_BYTES; make_room(buffer, size);) {
        va_list args;
        va_start(args, spec);
        int length = vsnprintf(buffer->bytes + buffer->length, size, spec, args);
        va_end(args);
        if (length < 0 || (size_t)length < size) {
            buffer->length += length < 0 ? 0 : (size_t)length;
            break;
        }
        size = (size_t)length + 1;
    }
    uselocale(programs);
}

static uint64_t read_interleaved(const Printer *printer, uint64_t offset, size_t size)
{
    uint64_t value = 0, granule = printer->layout.granule;
    for (uint64_t at = offset; at < offset + size && at < printer->layout.bytes; at++) {
        uint64_t place = at / granule * granule * WARP_SIZE + at % granule;
        uint8_t byte = (uint8_t)*printer->buffer->readable(printer->local_start + place);
        value |= (uint64_t)byte << 8 * (at - offset);
    }
    return value;
}

/* Each lies at a multiple of its size. A format that asks for arguments where there are none gets
 * zeros. */
static uint64_t take_argument(Printer *printer, size_t size)
{
    uint64_t value = 0, address = align_up(printer->next_argument, size);
    printer->argument_count++;
    if (printer->layout.granule)
        value = read_interleaved(printer, address, size);
    else if (address)
        memcpy(&value, printer->buffer->readable(address), size);
    else
        return 0;
    printer->next_argument = address + size;
    return value;
}

static int take_number(Printer *printer)
{
    int64_t number = 0;
    if (*printer->format == '*') {
        printer->format++;
        number = (int32_t)take_argument(printer, sizeof(int32_t));
    } else {
        for (; *printer->format >= '0' && *printer->format <= '9'; printer->format++)
            number = number > WIDEST_FIELD ? number : number * 10 + (*printer->format - '0');
    }
    return number > WIDEST_FIELD    ? WIDEST_FIELD
           : number < -WIDEST_FIELD ? -WIDEST_FIELD
                                    : (int)number;
}

typedef struct Conversion {
    char spec[SPEC_BYTES]; /* for the host's printf, up to its size and letter */
    int width, precision;
    size_t size;
    char letter;
    bool is_garbled; /* by a GPU, though C has it */
} Conversion;

static Conversion read_conversion(Printer *printer)
{
    enum { MOST_FLAGS = 16 };
    Conversion conversion = {.precision = -1, .size = sizeof(int32_t)};
    size_t flags = strspn(printer->format, "-+ #0'");
    conversion.spec[0] = '%';
    memcpy(conversion.spec + 1, printer->format, min_u64(flags, MOST_FLAGS));
    printer->format += flags;
    conversion.width = take_number(printer);
    if (*printer->format == '.') {
        conversion.is_garbled = *++printer->format == '*';
        conversion.precision = take_number(printer);
    }
    conversion.is_garbled |= strspn(printer->format, "zjt") || starts_with(printer->format, "hh");
    for (; *printer->format && strchr("hlLzjtq", *printer->format); printer->format++)
        conversion.size =
            *printer->format == 'h' ? max_u64(conversion.size / 2, 1) : sizeof(int64_t);
    conversion.letter = *printer->format;
    printer->format += conversion.letter != '\0';
    return conversion;
}

static const char *spell(Conversion *conversion, const char *middle)
{
    char *end = stpcpy(conversion->spec + strlen(conversion->spec), middle);
    *end = conversion->letter;
    return conversion->spec;
}

static void print_string(Printer *printer, Conversion *conversion)
{
    uint64_t address = take_argument(printer, sizeof address);
    const char *string = address ? printer->buffer->readable(address) : "(null)";
    size_t length =
        strnlen(string, conversion->precision < 0 ? INT32_MAX : (size_t)conversion->precision);
    append_formatted(printer->buffer, spell(conversion, "*.*"), conversion->width, (int)length,
                     string);
}

static void print_integer(Printer *printer, Conversion *conversion)
{
    uint64_t value = take_argument(printer, max_u64(conversion->size, sizeof(int32_t)));
    unsigned bits = (unsigned)conversion->size * 8;
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    append_formatted(printer->buffer, spell(conversion, "*.*ll"), conversion->width,
                     conversion->precision,
                     is_signed ? sign_extend(value, bits) : (int64_t)(value & low_bits(bits)));
}

/* A GPU prints such a conversion as it stands if the format has no other, and else prints rubbish.
 */
static void print_garbled(Printer *printer, const Conversion *conversion, const char *start)
{
    bool is_integer = strchr("diouxX", conversion->letter);
    take_argument(printer,
                  is_integer ? max_u64(conversion->size, sizeof(int32_t)) : sizeof(double));
    append(printer->buffer, start, (size_t)(printer->format - start));
    printer->buffer->has_garbled_text = true;
}

static void print_conversion(Printer *printer)
{
    PrintBuffer *buffer = printer->buffer;
    const char *start = printer->format++;
    Conversion conversion = read_conversion(printer);
    char letter = conversion.letter;
    if (conversion.is_garbled && letter && strchr("diouxXeEfFgGaAs", letter))
        print_garbled(printer, &conversion, start);
    else if (letter == '%')
        append(buffer, "%", 1);
    else if (letter == 's')
        print_string(printer, &conversion);
    else if (letter == 'c')
        append_formatted(buffer, spell(&conversion, "*"), conversion.width,
                         (int)take_argument(printer, sizeof(int32_t)));
    else if (letter == 'p')
        append_formatted(buffer, spell(&conversion, "*"), conversion.width,
                         (void *)(uintptr_t)take_argument(printer, sizeof(void *)));
    else if (letter && strchr("diouxX", letter))
        print_integer(printer, &conversion);
    else if (letter && strchr("eEfFgGaA", letter))
        append_formatted(buffer, spell(&conversion, "*.*"), conversion.width, conversion.precision,
                         f64_from_bits(take_argument(printer, sizeof(double))));
    else
        append(buffer, start, (size_t)(printer->format - start));
}

/* As on a GPU, the result counts arguments, not characters. */
static int print(PrintBuffer *buffer, CubinLanes *values, uint32_t lane, LocalLayout layout)
{
    uint64_t format = values[0][lane];
    if (!format)
        return -1;
    Printer printer = {buffer, buffer->readable(format),
                       .next_argument = values[layout.granule ? 2 : 1][lane], .layout = layout,
                       .local_start = values[1][lane]};
    while (*printer.format) {
        size_t plain = strcspn(printer.format, "%");
        append(buffer, printer.format, plain);
        printer.format += plain;
        if (*printer.format)
            print_conversion(&printer);
    }
    return printer.argument_count;
}

void print_format(PrintBuffer *buffer, uint32_t mask, CubinLanes *values, LocalLayout layout)
{
    buffer->length = 0;
    FOR_EACH_LANE (lane, mask) {
        buffer->lanes = 1U << lane;
        atomic_signal_fence(memory_order_seq_cst);
        values[0][lane] = (uint32_t)print(buffer, values, lane, layout);
    }
    buffer->lanes = 0;
}
