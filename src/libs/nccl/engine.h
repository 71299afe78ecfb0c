/* Carrying messages between processes, on UCX's active messages over TCP. Messages from one process
 * to one peer arrive in order. UCX is loaded when the first engine starts. */
#pragma once

#include "libs/nccl/error.h"
#include "libs/nccl/message.h"

typedef struct Engine Engine;

typedef struct EngineAddress {
    uint8_t bytes[244];
} EngineAddress;

/* Both are called on the engine's thread, with no lock held. */
typedef struct EngineClient {
    void (*received)(void *context, Message *message); /* takes the message */
    void (*lost)(void *context, int peer);
    void *context;
    Secret secret; /* a message without it is dropped */
} EngineClient;

/* Listens on `interface` alone. Peers are numbered from 0 to `peer_count` - 1. */
ncclResult_t engine_open(Engine **engine, const char *interface, int peer_count,
                         EngineClient client);
const EngineAddress *engine_address(const Engine *engine);
ncclResult_t engine_connect(Engine *engine, int peer, const EngineAddress *address);
/* Call it once all peers are connected. Nothing is received before. */
ncclResult_t engine_start(Engine *engine);
/* Takes the message, and does not wait. Any thread may call it. */
void engine_send(Engine *engine, int peer, Message *message);
/* Ends its thread. Nothing is sent or received afterwards. */
void engine_stop(Engine *engine);
void engine_close(Engine *engine);
