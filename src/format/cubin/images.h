/* The arguments of the services that read and write textures and surfaces. */
#pragma once

/* The low bits of each service's imm. */
typedef enum CubinGeometry {
    CUBIN_IMAGE_1D,
    CUBIN_IMAGE_2D,
    CUBIN_IMAGE_3D,
    CUBIN_IMAGE_1D_LAYERED,
    CUBIN_IMAGE_2D_LAYERED,
    CUBIN_IMAGE_CUBE,
    CUBIN_IMAGE_CUBE_LAYERED,
    CUBIN_IMAGE_GEOMETRY_MASK = 7,
} CubinGeometry;

/* Every access begins with these; a coordinate that its geometry lacks is 0. */
enum { CUBIN_IMAGE_HANDLE, CUBIN_IMAGE_X, CUBIN_IMAGE_Y, CUBIN_IMAGE_Z, CUBIN_IMAGE_LAYER };

/* TEXTURE: the coordinates are floats unless the imm says otherwise. The results are four 32-bit
 * components: floats, or integers where the texture reads as such. */
enum {
    CUBIN_TEXTURE_INTEGER_COORDINATES = 1 << 3,
    CUBIN_TEXTURE_LEVEL = 1 << 4,     /* a float follows the layer */
    CUBIN_TEXTURE_GRADIENTS = 1 << 5, /* six do: x, y and z of d/dx, then of d/dy */
    CUBIN_TEXTURE_GATHER = 1 << 6,    /* one component of the four texels round the point */
    CUBIN_TEXTURE_COMPONENT_SHIFT = 7,
    CUBIN_TEXTURE_DETAIL = CUBIN_IMAGE_LAYER + 1, /* the argument after the layer */
};

/* SURFACE_LOAD and SURFACE_STORE: the coordinates are signed 32-bit integers, and x counts bytes.
 * The data are little-endian bytes in two 64-bit words: a load's results, or a store's arguments
 * after the layer. */
enum {
    CUBIN_SURFACE_CLAMP = 1 << 3, /* with neither of these, an access outside the surface faults */
    CUBIN_SURFACE_ZERO = 1 << 4,
    CUBIN_SURFACE_BYTES_SHIFT = 8, /* 1, 2, 4, 8 or 16 */
    CUBIN_SURFACE_DATA = CUBIN_IMAGE_LAYER + 1,
};

/* IMAGE_QUERY: handle -> value. The imm is one of these, plus CUBIN_QUERY_SURFACE for a surface. */
typedef enum CubinImageQuery {
    CUBIN_QUERY_WIDTH,
    CUBIN_QUERY_HEIGHT,
    CUBIN_QUERY_DEPTH,
    CUBIN_QUERY_LAYERS,
    CUBIN_QUERY_LEVELS,
    CUBIN_QUERY_NORMALIZED,
    CUBIN_QUERY_TEXELS,
    CUBIN_QUERY_SURFACE = 1 << 8,
} CubinImageQuery;

/* CUBIN_QUERY_TEXELS is asked once for a group, with the handle in the first word. It gives these
 * words: the device address of the first texel, and how many may be read as plain memory. That is 0
 * unless the handle is a texture with as many 32-bit channels as the imm says. */
enum { CUBIN_TEXELS_START, CUBIN_TEXELS_COUNT, CUBIN_TEXELS_WORDS };
enum { CUBIN_QUERY_CHANNELS_SHIFT = 16 };
