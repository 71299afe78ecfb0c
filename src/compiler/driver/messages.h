/* What the commands of a build print, taken apart so that each message is shown once. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"

typedef enum { MESSAGE_OTHER, MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_ERROR } Severity;

typedef struct Message {
    Severity severity;
    SrcLoc at;
    const char *text;    /* after the severity, or all of a line that has none */
    const char *printed; /* in full, with the include stack and the quotation */
    VEC(struct Message) notes;
} Message;

typedef VEC(Message) Messages;

Messages messages_parse(Arena *arena, const char *log);

typedef struct {
    Arena *arena;
    bool hide_warnings;
    Map shown; /* from a place to the first command that spoke of it */
    unsigned errors;
} MessagePrinter;

/* Writes to stderr, with advice, all that an earlier command has not said. */
void messages_print(MessagePrinter *printer, const Messages *messages);
