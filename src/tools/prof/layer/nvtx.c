/* NVTX: the program's own ranges, marks and names. Without the profiler they do next to nothing. */
#include <wchar.h>

#include "base/utf8.h"
#include "nvtx3/nvToolsExtCuda.h"
#include "nvtx3/nvToolsExtCudaRt.h"
#include "tools/prof/layer/forecast.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/work.h"

enum { LONGEST_WIDE_TEXT = 1024, COUNTED_DOMAINS = 64 };

/* Handles of domains and of registered strings are Names. */
static Name name_of_handle(const void *handle)
{
    return (Name)(uintptr_t)handle;
}

static Name narrow_name(const char *text)
{
    return recorder_is_wanted() ? recorder_name(text) : 0;
}

/* Into UTF-8, whatever the program's locale. */
static Name wide_name(const wchar_t *text)
{
    char bytes[4 * LONGEST_WIDE_TEXT + 1], *at = bytes;
    for (size_t i = 0; text && i < LONGEST_WIDE_TEXT && text[i]; i++)
        at += utf8_encode((uint32_t)text[i], at);
    *at = '\0';
    return narrow_name(bytes);
}

static RangeRecord named(Name name)
{
    return (RangeRecord){.name = name};
}

static RangeRecord described(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *attributes)
{
    RangeRecord range = {.domain = name_of_handle(domain)};
    if (!attributes)
        return range;
    if (attributes->colorType == NVTX_COLOR_ARGB)
        range.colour = attributes->color;
    if (attributes->messageType == NVTX_MESSAGE_TYPE_ASCII)
        range.name = narrow_name(attributes->message.ascii);
    else if (attributes->messageType == NVTX_MESSAGE_TYPE_UNICODE)
        range.name = wide_name(attributes->message.unicode);
    else if (attributes->messageType == NVTX_MESSAGE_TYPE_REGISTERED)
        range.name = name_of_handle(attributes->message.registered);
    return range;
}

static void mark(RangeRecord range)
{
    if (!recorder_is_wanted() || !recorder_is_running())
        return;
    uint64_t now = recorder_now();
    (forecast_card() ? forecast_host_activity
                     : recorder_activity)(&(Activity){.kind = ACTIVITY_MARK,
                                                      .start = now,
                                                      .issued = now,
                                                      .thread = recorder_thread(),
                                                      .name = range.name,
                                                      .detail = range.domain,
                                                      .colour = range.colour});
}

/* Even while the profiler is stopped, so that ends meet their own beginnings. */
static void write_range(RangeRecord range)
{
    if (!recorder_is_wanted())
        return;
    range.time = recorder_now();
    range.thread = recorder_thread();
    range.is_paused = !recorder_is_running();
    if (forecast_card())
        forecast_range(&range);
    else
        recorder_write(RECORD_RANGE, &range, sizeof range);
}

static nvtxRangeId_t start(RangeRecord range)
{
    static _Atomic uint64_t count;
    range.id = ++count;
    write_range(range);
    return range.id;
}

/* Only for what push and pop return, so domains may share a count. */
static _Thread_local int depths[COUNTED_DOMAINS];

static int push(RangeRecord range)
{
    if (!recorder_is_wanted())
        return NVTX_NO_PUSH_POP_TRACKING;
    write_range(range);
    return depths[range.domain % COUNTED_DOMAINS]++;
}

int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    int *depth = &depths[name_of_handle(domain) % COUNTED_DOMAINS];
    if (!recorder_is_wanted())
        return NVTX_NO_PUSH_POP_TRACKING;
    write_range((RangeRecord){.domain = name_of_handle(domain), .ends = true});
    return *depth ? --*depth : -1;
}

void nvtxRangeEnd(nvtxRangeId_t id)
{
    if (id)
        write_range((RangeRecord){.id = id, .ends = true});
}

static void label(LabelKind kind, uint32_t id, Name name)
{
    if (name)
        recorder_write(RECORD_LABEL, &(LabelRecord){kind, id, name}, sizeof(LabelRecord));
}

static void label_stream(CUstream stream, Name name)
{
    if (name)
        label(LABEL_STREAM, work_stream_id(stream), name);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

// clang-format off
/* Each of these takes narrow text as NAME##A, and wide text as NAME##W. */
#define TEXT_FUNCTIONS(W, Char, name_of)                                                           \
    void nvtxMark##W(const Char *text) { mark(named(name_of(text))); }                             \
    nvtxRangeId_t nvtxRangeStart##W(const Char *text) { return start(named(name_of(text))); }      \
    int nvtxRangePush##W(const Char *text) { return push(named(name_of(text))); }                  \
    void nvtxNameOsThread##W(uint32_t id, const Char *text)                                        \
        { label(LABEL_THREAD, id, name_of(text)); }                                                \
    void nvtxNameCuStream##W(CUstream id, const Char *text) { label_stream(id, name_of(text)); }   \
    void nvtxNameCudaStream##W(CUstream id, const Char *text) { label_stream(id, name_of(text)); } \
    nvtxDomainHandle_t nvtxDomainCreate##W(const Char *text)                                       \
        { return (nvtxDomainHandle_t)(uintptr_t)name_of(text); }                                   \
    nvtxStringHandle_t nvtxDomainRegisterString##W(nvtxDomainHandle_t domain, const Char *text)    \
        { return (nvtxStringHandle_t)(uintptr_t)name_of(text); }
TEXT_FUNCTIONS(A, char, narrow_name)
TEXT_FUNCTIONS(W, wchar_t, wide_name)

typedef const nvtxEventAttributes_t Attributes;
void nvtxDomainMarkEx(nvtxDomainHandle_t domain, Attributes *a) { mark(described(domain, a)); }
void nvtxMarkEx(Attributes *a) { mark(described(NULL, a)); }
nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, Attributes *a)
    { return start(described(domain, a)); }
nvtxRangeId_t nvtxRangeStartEx(Attributes *a) { return start(described(NULL, a)); }
void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id) { nvtxRangeEnd(id); }
int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, Attributes *a)
    { return push(described(domain, a)); }
int nvtxRangePushEx(Attributes *a) { return push(described(NULL, a)); }
int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }
// clang-format on

/* Programs that carry NVTX's own headers load the library that NVTX_INJECTION64_PATH names, and
 * let it fill in their tables. The orders are NVTX's. */
typedef void (*Callback)(void);
typedef struct CallbackExports {
    size_t size;
    int (*get_table)(int module, Callback ***table, unsigned *count);
} CallbackExports;

static void fill_table(const CallbackExports *exports, int module, void *const *callbacks,
                       size_t count)
{
    Callback **table;
    unsigned table_count;
    if (!exports->get_table(module, &table, &table_count))
        return;
    for (size_t i = 0; i < count && i + 1 <= table_count; i++)
        if (callbacks[i] && table[i + 1])
            *table[i + 1] = (Callback)callbacks[i];
}

__attribute__((visibility("default"))) int
InitializeInjectionNvtx2(const CallbackExports *(*get_exports)(uint32_t id))
{
    enum { CALLBACK_EXPORTS = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };
    // clang-format off
    static void *const core[] = {
        nvtxMarkEx, nvtxMarkA, nvtxMarkW, nvtxRangeStartEx, nvtxRangeStartA, nvtxRangeStartW,
        nvtxRangeEnd, nvtxRangePushEx, nvtxRangePushA, nvtxRangePushW, nvtxRangePop, NULL, NULL,
        nvtxNameOsThreadA, nvtxNameOsThreadW};
    static void *const domains[] = {
        nvtxDomainMarkEx, nvtxDomainRangeStartEx, nvtxDomainRangeEnd, nvtxDomainRangePushEx,
        nvtxDomainRangePop, NULL, NULL, NULL, NULL, nvtxDomainRegisterStringA,
        nvtxDomainRegisterStringW, nvtxDomainCreateA, nvtxDomainCreateW};
    // clang-format on
    const CallbackExports *exports = get_exports(CALLBACK_EXPORTS);
    if (!exports)
        return 0;
    fill_table(exports, MODULE_CORE, core, ARRAY_LEN(core));
    fill_table(exports, MODULE_DOMAINS, domains, ARRAY_LEN(domains));
    return 1;
}
