/* What the commands of a build print, taken apart so that it can be acted on and shown once. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"

typedef enum { MESSAGE_OTHER, MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_ERROR } Severity;

typedef struct Message {
    Severity severity;
    SrcLoc at;
    const char *text;        /* after the severity, or all of a line that has none */
    const char *source_line; /* as the compiler quoted it, or "" */
    const char *printed;     /* in full, with the include stack and the quotation */
    VEC(struct Message) notes;
    bool hidden;
} Message;

typedef VEC(Message) Messages;

Messages messages_parse(Arena *arena, const char *log);

/* The first note that contains `text`, or NULL. */
const Message *message_note(const Message *message, const char *text);

typedef struct {
    Arena *arena;
    const char *own_headers; /* notes on the expansion of our macros are noise */
    bool hide_warnings;
    Map shown; /* from a place to the first command that spoke of it */
    unsigned errors;
} MessagePrinter;

/* Writes to stderr, with advice, all that an earlier command has not said. */
void messages_print(MessagePrinter *printer, const Messages *messages);

/* The rule that an error broke and how to mend it, or NULL if the error says enough. */
const char *message_advice(Arena *arena, const Message *message);
