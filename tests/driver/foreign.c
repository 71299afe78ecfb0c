/* Looks like a library that nvcc built. */
__attribute__((section(".nv_fatbin"), used, retain)) static const char device_code[] = "fatbin";
