#include "libs/nccl/engine.h"

#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <ucp/api/ucp.h>

#include "base/sync.h"

/* clang-format off */
#define UCX_FUNCTIONS(X) \
    X(ucp_config_read) X(ucp_config_modify) X(ucp_config_release) \
    X(ucp_init_version) X(ucp_cleanup) X(ucp_worker_create) \
    X(ucp_worker_destroy) X(ucp_worker_get_address) X(ucp_worker_release_address) \
    X(ucp_worker_get_efd) X(ucp_worker_arm) X(ucp_worker_signal) \
    X(ucp_worker_progress) X(ucp_worker_set_am_recv_handler) X(ucp_ep_create) \
    X(ucp_ep_close_nbx) X(ucp_am_send_nbx) X(ucp_request_free) \
    X(ucs_status_string)
/* clang-format on */

#define AS_FIELD(name) __typeof__(name) *name;
static struct {
    UCX_FUNCTIONS(AS_FIELD)
} ucx;
static bool ucx_is_loaded;

enum { MESSAGE_HANDLER = 1, IDLE_POLL_MS = 100 };

typedef struct Peer {
    ucp_ep_h endpoint;
    bool is_lost, is_reported;
} Peer;

struct Engine {
    EngineClient client;
    EngineAddress address;
    _Atomic bool should_stop;
    _Atomic uint32_t is_running;

    pthread_mutex_t lock; /* guards every call of UCX, and what its callbacks touch */
    ucp_context_h context;
    ucp_worker_h worker;
    int events;
    MessageQueue arrivals;
    int peer_count;
    Peer peers[];
};

/* UCX takes these signals as it loads, to print a backtrace. The CPU device needs the faults. */
static void *open_keeping_signals(const char *soname)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGHUP};
    struct sigaction actions[ARRAY_LEN(numbers)];
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++)
        sigaction(numbers[i], NULL, &actions[i]);
    stack_t stack;
    sigaltstack(NULL, &stack);
    void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL);
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++)
        sigaction(numbers[i], &actions[i], NULL);
    return library;
}

static void load_ucx(void)
{
    void *library = open_keeping_signals("libucp.so.0");
    ucx_is_loaded = library;
#define LOOK_UP(name) ucx_is_loaded = ucx_is_loaded && (ucx.name = dlsym(library, #name));
    UCX_FUNCTIONS(LOOK_UP)
}

static ucs_status_t receive(void *argument, const void *header, size_t header_bytes, void *data,
                            size_t bytes, const ucp_am_recv_param_t *parameters)
{
    Engine *engine = argument;
    Envelope envelope;
    if (header_bytes != sizeof envelope || (parameters->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV))
        return UCS_OK;
    memcpy(&envelope, header, sizeof envelope);
    if (!secret_equals(&envelope.secret, &engine->client.secret))
        return UCS_OK;
    Message *message = message_new(envelope, bytes);
    if (message && bytes)
        memcpy(message->data, data, bytes);
    if (message)
        queue_append(&engine->arrivals, message);
    /* With a message missing, nothing that follows can be trusted. */
    engine->should_stop |= !message;
    return UCS_OK;
}

static ucs_status_t make_context(Engine *engine, const char *interface)
{
    const char *const settings[][2] = {
        {"TLS", "tcp"}, {"NET_DEVICES", interface}, {"WARN_UNUSED_ENV_VARS", "n"}};
    ucp_config_t *config;
    ucs_status_t status = ucx.ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    for (size_t i = 0; status == UCS_OK && i < ARRAY_LEN(settings); i++)
        status = ucx.ucp_config_modify(config, settings[i][0], settings[i][1]);
    ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                           .features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP};
    if (status == UCS_OK)
        status =
            ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &wanted, config, &engine->context);
    ucx.ucp_config_release(config);
    return status;
}

static ucs_status_t find_address(Engine *engine)
{
    ucp_address_t *address;
    size_t bytes;
    ucs_status_t status = ucx.ucp_worker_get_address(engine->worker, &address, &bytes);
    if (status != UCS_OK)
        return status;
    memcpy(&engine->address, address, min_u64(bytes, sizeof engine->address));
    ucx.ucp_worker_release_address(engine->worker, address);
    return bytes <= sizeof engine->address ? UCS_OK : UCS_ERR_BUFFER_TOO_SMALL;
}

static ucs_status_t make_worker(Engine *engine)
{
    ucp_worker_params_t wanted = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                  .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                      UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = MESSAGE_HANDLER,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = receive,
        .arg = engine};
    ucs_status_t status = ucx.ucp_worker_create(engine->context, &wanted, &engine->worker);
    if (status == UCS_OK)
        status = ucx.ucp_worker_set_am_recv_handler(engine->worker, &handler);
    if (status == UCS_OK)
        status = ucx.ucp_worker_get_efd(engine->worker, &engine->events);
    return status == UCS_OK ? find_address(engine) : status;
}

ncclResult_t engine_open(Engine **result, const char *interface, int peer_count,
                         EngineClient client)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_ucx);
    if (!ucx_is_loaded)
        return FAIL(ncclSystemError, "a job of several processes needs UCX 1.10 or later on the "
                                     "CPU; install libucx0, or conda-forge's ucx");
    Engine *engine = calloc(1, sizeof *engine + peer_count * sizeof(Peer));
    if (!engine)
        return OUT_OF_MEMORY();
    engine->client = client;
    engine->peer_count = peer_count;
    pthread_mutex_init(&engine->lock, NULL);
    ucs_status_t status = make_context(engine, interface);
    if (status == UCS_OK)
        status = make_worker(engine);
    if (status != UCS_OK) {
        engine_close(engine);
        return FAIL(
            ncclSystemError, "UCX cannot use the interface %s: %s%s", interface,
            ucx.ucs_status_string(status),
            status == UCS_ERR_NO_DEVICE
                ? ". A network namespace needs a sysfs of its own, as 'ip netns exec' gives it"
                : "");
    }
    *result = engine;
    return ncclSuccess;
}

const EngineAddress *engine_address(const Engine *engine)
{
    return &engine->address;
}

static void note_loss(void *argument, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint, (void)status;
    ((Peer *)argument)->is_lost = true;
}

ncclResult_t engine_connect(Engine *engine, int number, const EngineAddress *address)
{
    Peer *peer = &engine->peers[number];
    ucp_ep_params_t wanted = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS |
                                            UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                                            UCP_EP_PARAM_FIELD_ERR_HANDLER,
                              .address = (const ucp_address_t *)address,
                              .err_mode = UCP_ERR_HANDLING_MODE_PEER,
                              .err_handler = {note_loss, peer}};
    ucs_status_t status = ucx.ucp_ep_create(engine->worker, &wanted, &peer->endpoint);
    if (status != UCS_OK)
        return FAIL(ncclRemoteError, "cannot connect to rank %d: %s", number,
                    ucx.ucs_status_string(status));
    return ncclSuccess;
}

static void finish_sending(Message *message)
{
    if (message->unsent)
        --*message->unsent;
    free(message);
}

static void note_sent(void *request, ucs_status_t status, void *message)
{
    (void)status; /* note_loss hears of a failure */
    finish_sending(message);
    ucx.ucp_request_free(request);
}

void engine_send(Engine *engine, int number, Message *message)
{
    Peer *peer = &engine->peers[number];
    /* Eager messages cannot overtake each other. The mailboxes limit how many are on their way. */
    ucp_request_param_t how = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                               UCP_OP_ATTR_FIELD_USER_DATA |
                                               UCP_OP_ATTR_FIELD_FLAGS,
                               .flags = UCP_AM_SEND_FLAG_EAGER,
                               .cb.send = note_sent,
                               .user_data = message};
    message->envelope.secret = engine->client.secret;
    pthread_mutex_lock(&engine->lock);
    void *request =
        peer->is_lost || engine->should_stop
            ? NULL
            : ucx.ucp_am_send_nbx(peer->endpoint, MESSAGE_HANDLER, &message->envelope,
                                  sizeof(Envelope), message->data, message->bytes, &how);
    peer->is_lost |= UCS_PTR_IS_ERR(request);
    if (request)
        ucx.ucp_worker_signal(engine->worker);
    if (!UCS_PTR_IS_PTR(request))
        finish_sending(message);
    pthread_mutex_unlock(&engine->lock);
}

static void report_losses(Engine *engine, bool loses_all)
{
    for (int number = 0; number < engine->peer_count; number++) {
        Peer *peer = &engine->peers[number];
        bool is_news = (peer->is_lost || (loses_all && peer->endpoint)) && !peer->is_reported;
        if (!is_news)
            continue;
        peer->is_reported = true;
        pthread_mutex_unlock(&engine->lock);
        engine->client.lost(engine->client.context, number);
        pthread_mutex_lock(&engine->lock);
    }
}

static void *run(void *argument)
{
    Engine *engine = argument;
    while (!engine->should_stop) {
        pthread_mutex_lock(&engine->lock);
        bool is_idle = !ucx.ucp_worker_progress(engine->worker) &&
                       ucx.ucp_worker_arm(engine->worker) == UCS_OK;
        MessageQueue arrivals = engine->arrivals;
        engine->arrivals = (MessageQueue){0};
        if (is_idle || engine->should_stop)
            report_losses(engine, engine->should_stop);
        bool stops = engine->should_stop;
        pthread_mutex_unlock(&engine->lock);
        for (Message *message; (message = queue_take(&arrivals));) {
            if (stops)
                free(message);
            else
                engine->client.received(engine->client.context, message);
        }
        if (is_idle && !stops)
            poll(&(struct pollfd){engine->events, POLLIN, 0}, 1, IDLE_POLL_MS);
    }
    pthread_mutex_lock(&engine->lock);
    engine->is_running = false;
    futex_wake(&engine->is_running, 1);
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

ncclResult_t engine_start(Engine *engine)
{
    engine->is_running = true;
    int error = thread_start("heddle-nccl", run, engine);
    if (!error)
        return ncclSuccess;
    engine->is_running = false;
    return FAIL(ncclSystemError, "cannot start a thread: %s", strerror(error));
}

void engine_stop(Engine *engine)
{
    engine->should_stop = true;
    if (engine->is_running)
        ucx.ucp_worker_signal(engine->worker);
    while (engine->is_running)
        futex_wait(&engine->is_running, true, FOREVER);
    /* The thread holds the lock until it has done with the engine. */
    pthread_mutex_lock(&engine->lock);
    pthread_mutex_unlock(&engine->lock);
}

static void disconnect(Engine *engine)
{
    ucp_request_param_t at_once = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                   .flags = UCP_EP_CLOSE_FLAG_FORCE};
    for (int number = 0; number < engine->peer_count; number++) {
        ucp_ep_h endpoint = engine->peers[number].endpoint;
        void *request = endpoint ? ucx.ucp_ep_close_nbx(endpoint, &at_once) : NULL;
        if (UCS_PTR_IS_PTR(request))
            ucx.ucp_request_free(request);
    }
    while (ucx.ucp_worker_progress(engine->worker))
        continue;
}

void engine_close(Engine *engine)
{
    engine_stop(engine);
    if (engine->worker) {
        disconnect(engine);
        ucx.ucp_worker_destroy(engine->worker);
    }
    if (engine->context)
        ucx.ucp_cleanup(engine->context);
    for (Message *message; (message = queue_take(&engine->arrivals));)
        free(message);
    pthread_mutex_destroy(&engine->lock);
    free(engine);
}
