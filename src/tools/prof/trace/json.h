/* JSON, a value at a time, so that a file need not fit in memory. */
#pragma once

#include <stdio.h>

#include "base/text.h"
#include "base/utf8.h"

/* After the first fault, `problem` says what it was and every call does nothing.
 * Start as `Json json = json_start(file, arena)`. */
typedef struct Json {
    FILE *file;
    int next;
    uint64_t line;
    unsigned depth;
    bool is_first; /* no member of the innermost object or array has been read */
    Text token;
    char key[48];
    char problem[200];
} Json;

Json json_start(FILE *file, Arena *arena);
void json_fail(Json *json, const char *format, ...) PRINTF_LIKE(2, 3);
/* Nothing but space may follow. */
void json_finish(Json *json);

void json_open(Json *json, char bracket);
/* Whether there is another, whose value must be read next. A member's name is then `key`. */
bool json_member(Json *json);
bool json_element(Json *json);
#define JSON_OBJECT(json) for (json_open(json, '{'); json_member(json);)
#define JSON_ARRAY(json) for (json_open(json, '['); json_element(json);)
bool json_key_is(const Json *json, const char *name);

/* Good until the next call. */
const char *json_string(Json *json);
double json_number(Json *json);
uint64_t json_whole(Json *json, uint64_t most);
bool json_boolean(Json *json);
void json_skip(Json *json);
