/* The fatbin: the container that carries a module's PTX and cubins. docs/fatbin.md gives the
 * layout. Reading allocates nothing, and every pointer that it hands out points into the caller's
 * bytes. */
#ifndef HEDDLE_FATBIN_FATBIN_H
#define HEDDLE_FATBIN_FATBIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FATBIN_VERSION = 1,
    FATBIN_HEADER_SIZE = 32,
    FATBIN_ALIGNMENT = 16, /* of each image within a fatbin, and of each fatbin within a section */
    FATBIN_MAX_IMAGES = 1 << 16,
};

/* The ELF sections that hold fatbins. Sanitizers leave sections alone that are named like this. */
#define FATBIN_SECTION "heddle_fatbin"
#define FATBIN_RELOCATABLE_SECTION "heddle_relfatbin"

/* The values are stored. A reader passes over kinds that it does not know. */
typedef enum {
    FATBIN_PTX = 1,       /* runs on any device, and is tuned for a GPU */
    FATBIN_CHECK_PTX = 2, /* barely optimised, with each local's name and extent */
    FATBIN_CPU_CUBIN = 3,
    FATBIN_NVIDIA_CUBIN = 4,
    FATBIN_CPU_PTX = 5, /* the FATBIN_PTX of its architecture, tuned for the CPU instead */
} FatbinKind;

typedef struct {
    FatbinKind kind;
    bool relocatable;   /* from -rdc: must be linked before it is loaded */
    bool debug;         /* from -G: assemble it with -g */
    uint32_t arch;      /* 75 for compute_75; a CPU cubin has that of the PTX that it came from */
    uint32_t block[3];  /* the block shape that a CPU cubin is specialised for, or zeros */
    const char *cpu;    /* a CPU cubin's level as heddle-as spells it ("x86-64-v3"), or "" */
    const char *kernel; /* the one kernel that a CPU cubin holds, or "" for all */
    const char *name;   /* the source file, for messages, or "" */
    const char *id;     /* what tells a relocatable module from all others, or "" */
    const void *data;   /* a NUL follows the last byte, so PTX is a C string */
    size_t size;
} FatbinImage;

/* A validated view. */
typedef struct {
    const unsigned char *bytes;
    size_t size;
    uint32_t image_count;
} Fatbin;

typedef enum {
    FATBIN_OK,
    FATBIN_NOT_A_FATBIN,
    FATBIN_FROM_NVCC,
    FATBIN_TOO_NEW,
    FATBIN_TRUNCATED,
    FATBIN_DAMAGED,
} FatbinStatus;

/* What Clang's module constructor passes to __cudaRegisterFatBinary. */
enum { FATBIN_WRAPPER_MAGIC = 0x466243b1 };
typedef struct {
    uint32_t magic;
    uint32_t version;
    const void *fatbin;
    const void *unused;
} FatbinWrapper;

/* Whether `data` starts as a fatbin does. Stops at the first byte that differs, so any C string
 * or ELF image may be asked about. */
bool fatbin_has_magic(const void *data);

/* Validates the fatbin at the start of `size` bytes; `fatbin->size` says how many it takes up. */
FatbinStatus fatbin_open(Fatbin *fatbin, const void *data, size_t size);

/* The same where the API gives no size: `data` is a fatbin, whose header is trusted for its length,
 * or a FatbinWrapper around one. */
FatbinStatus fatbin_open_unsized(Fatbin *fatbin, const void *data);

/* What is left to search of an object, an archive or a program. */
typedef struct {
    const char *rest;
    size_t size;
} FatbinScan;

/* Finds the next sound fatbin by its magic, so the format of the file around it does not matter. */
bool fatbin_scan(FatbinScan *scan, Fatbin *fatbin);

/* A clause for a message: "it is cut short". */
const char *fatbin_status_text(FatbinStatus status);

const char *fatbin_kind_name(FatbinKind kind);
/* For a file that holds such an image: "check.ptx". */
const char *fatbin_extension(FatbinKind kind);

/* Needs index < fatbin->image_count. */
FatbinImage fatbin_image(const Fatbin *fatbin, uint32_t index);

/* The image of `kind` with the highest architecture not above `device_arch`, else the lowest. */
bool fatbin_best_image(const Fatbin *fatbin, FatbinKind kind, uint32_t device_arch,
                       FatbinImage *best);

/* The best FATBIN_PTX, or in its place the image of `variant` for the same architecture. */
bool fatbin_best_ptx(const Fatbin *fatbin, FatbinKind variant, uint32_t device_arch,
                     FatbinImage *best);

/* Packs the images, whose strings may be NULL, into memory from malloc. NULL if there is none. */
void *fatbin_pack(const FatbinImage *images, size_t count, size_t *size);

#endif
