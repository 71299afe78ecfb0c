/* Chooses the device and assembles the table. */
#include <pthread.h>
#include <string.h>

#include "driver/cpu.h"
#include "driver/image.h"
#include "driver/nested/layer.h"
#include "driver/nvidia/nvidia.h"
#include "driver/report.h"

#define AS_WEAK_LAYER(name)                                                     \
    extern __typeof__(name##_needs_cpu) name##_needs_cpu __attribute__((weak)); \
    extern __typeof__(name##_wrap) name##_wrap __attribute__((weak));
DRIVER_LAYERS(AS_WEAK_LAYER) // NOLINT(readability-redundant-declaration)

_Atomic(const DriverTable *) driver_loaded;

/* Guards the choice, and the images announced before it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const void **images;
static size_t image_count;

#pragma GCC diagnostic ignored "-Wunused-parameter"

static CUresult refuse_unsupported(const char *name)
{
    /* The choice of a device may try what an old driver lacks, and must not wait for itself. */
    if (!driver_loaded)
        return CUDA_ERROR_NOT_SUPPORTED;
    return driver()->kind == DRIVER_NONE ? CUDA_ERROR_NO_DEVICE : driver_unsupported(name);
}

#define AS_UNSUPPORTED(name, suffix, ...)                          \
    static CUresult unsupported_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                              \
        return refuse_unsupported(#name);                          \
    }
DRIVER_API(AS_UNSUPPORTED)

#define AS_DEFAULT(name, ...) .name = unsupported_##name,
static const DriverTable empty_table = {.kind = DRIVER_NONE, DRIVER_API(AS_DEFAULT)};

static CUresult refuse_after_exit(void)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&said))
        driver_advise(
            "a destructor or an exit handler calls CUDA after it has shut down, and gets "
            "cudaErrorCudartUnloading; release what a static object holds before main returns");
    return CUDA_ERROR_DEINITIALIZED;
}

#define AS_GONE(name, suffix, ...)                          \
    static CUresult gone_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                       \
        return refuse_after_exit();                         \
    }
DRIVER_API(AS_GONE)

/* NVIDIA's driver shuts down in an exit handler that it registers as it starts. So does ours: the
 * destructors of objects that were made before then run later. */
static void shut_down(void)
{
#define AS_GONE_ENTRY(name, ...) .name = gone_##name,
    static DriverTable gone = {DRIVER_API(AS_GONE_ENTRY)};
    gone.kind = driver_loaded->kind;
    driver_loaded = &gone;
}

static bool a_layer_needs_cpu(void)
{
#define AS_QUESTION(name) || (name##_needs_cpu && name##_needs_cpu())
    return false DRIVER_LAYERS(AS_QUESTION);
}

static void fill_from_gpu(DriverTable *table)
{
    NvidiaProblem problem;
    if (nvidia_fill(table, &problem)) {
        /* A module that does not load is reported when the program uses it. */
        if (image_loading() != LOADING_LAZY)
            nvidia_can_load(images, image_count, &problem);
        return;
    }
    driver_say("HEDDLE_DEVICE=gpu, but no NVIDIA GPU answers: %s. Unset HEDDLE_DEVICE to run on "
               "the CPU.",
               problem.text);
    *table = empty_table;
}

static void fill_automatically(DriverTable *table)
{
    NvidiaProblem problem;
    if (nvidia_fill(table, &problem)) {
        size_t tried = image_loading() == LOADING_LAZY ? min_u64(image_count, 1) : image_count;
        if (nvidia_can_load(images, tried, &problem))
            return;
        driver_say("running on the CPU, because the GPU cannot load this program: %s",
                   problem.text);
    } else if (problem.card_is_present) {
        driver_say("running on the CPU, because the GPU does not answer: %s", problem.text);
    }
    *table = empty_table;
    cpu_fill(table);
}

static void fill(DriverTable *table)
{
    const char *choice = getenv("HEDDLE_DEVICE");
    if (!choice || !*choice)
        choice = "auto";
    *table = empty_table;
    if (strcmp(choice, "cpu") == 0 || a_layer_needs_cpu())
        cpu_fill(table);
    else if (strcmp(choice, "gpu") == 0)
        fill_from_gpu(table);
    else if (strcmp(choice, "auto") == 0)
        fill_automatically(table);
    else
        driver_say("HEDDLE_DEVICE is '%s'; set it to auto, cpu or gpu", choice);
}

const DriverTable *driver_load(void)
{
    static DriverTable table;
    pthread_mutex_lock(&lock);
    if (!driver_loaded) {
        fill(&table);
#define AS_WRAP(name) \
    if (name##_wrap)  \
        name##_wrap(&table);
        DRIVER_LAYERS(AS_WRAP)
        nested_wrap(&table);
        free((void *)images);
        images = NULL;
        image_count = 0;
        driver_loaded = &table;
        if (table.kind != DRIVER_NONE)
            atexit(shut_down);
    }
    pthread_mutex_unlock(&lock);
    return driver_loaded;
}

void driver_announce_image(const void *image)
{
    cpu_suit_card(image);
    cpu_show_to_debugger(image);
    if (driver_loaded)
        return;
    pthread_mutex_lock(&lock);
    const void **more = (const void **)realloc((void *)images, (image_count + 1) * sizeof *more);
    if (more) {
        images = more;
        images[image_count++] = image;
    }
    pthread_mutex_unlock(&lock);
}

void driver_withdraw_image(const void *image)
{
    pthread_mutex_lock(&lock);
    for (size_t i = image_count; i-- > 0;)
        if (images[i] == image)
            images[i] = images[--image_count];
    pthread_mutex_unlock(&lock);
    nvidia_forget_image(image);
}
