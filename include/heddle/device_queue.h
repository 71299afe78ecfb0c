/* The queue through which a kernel asks the host to launch other kernels. It lies in
 * mapped host memory. Built programs depend on this layout: another needs other variable names. */
#ifndef HEDDLE_DEVICE_QUEUE_H
#define HEDDLE_DEVICE_QUEUE_H

/* A module has the first variable, the queue's address, if any of its code uses the queue; and the
 * second if any calls cudaDeviceSynchronize. */
#define __HEDDLE_QUEUE_VARIABLE "__heddle_queue_v1"
#define __HEDDLE_WAITS_VARIABLE "__heddle_waits_v1"
/* With a kernel's name after it, the variable that holds that name, following its 32-bit size. */
#define __HEDDLE_NAME_PREFIX "__name_of_"

enum {
    __HEDDLE_REQUEST_ALIGNMENT = 64,
    __HEDDLE_QUEUE_ERROR_SLOTS = 1 << 14,
    __HEDDLE_QUEUE_ATTRIBUTES = 160,
    __HEDDLE_QUEUE_LIMITS = 8
};

enum __heddle_request_kind {
    __HEDDLE_REQUEST_UNFINISHED,
    __HEDDLE_REQUEST_LAUNCH, /* the payload is the kernel's parameters */
    __HEDDLE_REQUEST_COPY,   /* the payload is a __heddle_transfer */
    __HEDDLE_REQUEST_FILL,   /* likewise */
    __HEDDLE_REQUEST_WAIT,
    __HEDDLE_REQUEST_SETTLED /* a launch that was refused, or a wait that is over */
};

/* Followed by its payload, and padding to the next request. */
struct __attribute__((__aligned__(__HEDDLE_REQUEST_ALIGNMENT))) __heddle_request {
    unsigned int __kind; /* written last */
    unsigned int __bytes; /* with payload and padding */
    unsigned long long __grid_id;
    unsigned long long __kernel; /* the device address of its mangled name */
    unsigned int __grid[3], __block[3], __shared_bytes;
    unsigned int __payload_bytes;
    unsigned int __is_tail;
};

struct __heddle_transfer {
    unsigned long long __to, __from; /* a fill's __from is its value */
    unsigned long long __to_pitch, __from_pitch, __width, __height;
};

/* The limits of a kernel that device code can launch. */
struct __heddle_child {
    unsigned long long __kernel;
    unsigned int __most_threads, __most_shared_bytes;
};

/* Followed by __capacity bytes for requests, and then by the children, in order of address. */
struct __attribute__((__aligned__(__HEDDLE_REQUEST_ALIGNMENT))) __heddle_queue {
    unsigned long long __used; /* exceeds the capacity once a request has been lost */
    unsigned long long __capacity;
    unsigned int __served; /* whether the host is there to take requests */

    int __device, __device_count;
    int __attributes[__HEDDLE_QUEUE_ATTRIBUTES]; /* -1 where there is none */
    unsigned long long __limits[__HEDDLE_QUEUE_LIMITS];

    /* Threads' last errors, which are rare: a hash table of (thread's key << 16 | error). An error
     * that finds no slot is reported to every thread that has none. */
    unsigned int __has_errors, __spilled_error;
    unsigned long long __errors[__HEDDLE_QUEUE_ERROR_SLOTS];

    unsigned int __child_count; /* in what older programs know as padding */
};

#endif
