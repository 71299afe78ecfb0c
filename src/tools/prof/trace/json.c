#include "tools/prof/trace/json.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64, LONGEST_STRING = 16 << 20, LONGEST_WORD = 64 };

Json json_start(FILE *file, Arena *arena)
{
    return (Json){file, getc_unlocked(file), .line = 1, .token.arena = arena};
}

void json_fail(Json *json, const char *format, ...)
{
    if (json->problem[0])
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(json->problem, sizeof json->problem, format, args);
    va_end(args);
    for (char *at = json->problem; *at; at++)
        if (!isprint((unsigned char)*at))
            *at = '?';
    json->next = EOF;
}

static int take(Json *json)
{
    int c = json->next;
    json->line += c == '\n';
    if (c != EOF)
        json->next = getc_unlocked(json->file);
    return c;
}

static int peek(Json *json)
{
    while (json->next == ' ' || json->next == '\n' || json->next == '\r' || json->next == '\t')
        take(json);
    return json->next;
}

static void fail_expecting(Json *json, const char *wanted)
{
    if (json->next == EOF && ferror(json->file))
        json_fail(json, "%s", strerror(errno));
    else if (json->next == EOF)
        json_fail(json, "it is cut short: it ends where %s should be", wanted);
    else
        json_fail(json, "it has '%c' where %s should be", json->next ? json->next : '?', wanted);
}

static void expect(Json *json, char c)
{
    if (peek(json) == c)
        take(json);
    else
        fail_expecting(json, (char[]){'\'', c, '\'', '\0'});
}

void json_finish(Json *json)
{
    if (peek(json) != EOF)
        fail_expecting(json, "the end");
}

void json_open(Json *json, char bracket)
{
    expect(json, bracket);
    json->is_first = true;
    if (++json->depth > DEEPEST)
        json_fail(json, "it nests more than %d deep", DEEPEST);
}

static bool has_more(Json *json, char closer)
{
    bool is_first = json->is_first;
    json->is_first = false;
    if (peek(json) == closer) {
        take(json);
        json->depth--;
        return false;
    }
    if (!is_first)
        expect(json, ',');
    return !json->problem[0];
}

bool json_element(Json *json)
{
    return has_more(json, ']');
}

bool json_member(Json *json)
{
    if (!has_more(json, '}'))
        return false;
    const char *key = json_string(json);
    size_t length = strnlen(key, sizeof json->key - 1);
    memcpy(json->key, key, length);
    json->key[length] = '\0';
    expect(json, ':');
    return !json->problem[0];
}

bool json_key_is(const Json *json, const char *name)
{
    return json->key[0] == name[0] && strcmp(json->key, name) == 0;
}

static uint32_t take_hex(Json *json)
{
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit(json->next)) {
            fail_expecting(json, "a hexadecimal digit");
            break;
        }
        int c = take(json);
        value = value * 16 + (uint32_t)(isdigit(c) ? c - '0' : tolower(c) - 'a' + 10);
    }
    return value;
}

static uint32_t take_escape(Json *json)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = json->next > 0 ? strchr(letters, json->next) : NULL;
    if (!letter && json->next != 'u')
        fail_expecting(json, "an escape");
    take(json);
    if (letter)
        return (uint32_t)meanings[letter - letters];
    uint32_t first = take_hex(json);
    if (first >> 10 != 0xd800 >> 10)
        return first ? first : REPLACEMENT_CHARACTER;
    expect(json, '\\');
    expect(json, 'u');
    return 0x10000 + ((first & 0x3ff) << 10 | (take_hex(json) & 0x3ff));
}

static void start_token(Json *json)
{
    json->token.length = 0;
    text_append(&json->token, "", 0);
}

const char *json_string(Json *json)
{
    start_token(json);
    if (peek(json) != '"')
        fail_expecting(json, "a string");
    take(json);
    while (json->next != '"' && !json->problem[0]) {
        char bytes[256];
        size_t count = 0;
        while (count < sizeof bytes - 4 && json->next >= ' ' && json->next != '"') {
            int c = take(json);
            if (c == '\\')
                count += utf8_encode(take_escape(json), bytes + count);
            else
                bytes[count++] = (char)c;
        }
        text_append(&json->token, bytes, count);
        if (json->next < ' ')
            fail_expecting(json, "the rest of a string");
        if (json->token.length > LONGEST_STRING)
            json_fail(json, "it has a string of more than %d MiB", LONGEST_STRING >> 20);
    }
    take(json);
    return text_string(&json->token);
}

/* A number, or one of true, false and null. */
static void take_word(Json *json, char word[LONGEST_WORD], const char *wanted)
{
    size_t length = 0;
    peek(json);
    while (length < LONGEST_WORD - 1 &&
           (isalnum(json->next) || json->next == '.' || json->next == '-' || json->next == '+'))
        word[length++] = (char)take(json);
    word[length] = '\0';
    if (!length || json->next == EOF)
        fail_expecting(json, wanted);
}

static double number_of(Json *json, const char *word)
{
    char *end;
    double value = strtod(word, &end);
    if (!*end && isfinite(value))
        return value;
    json_fail(json, "it has '%s' where a number should be", word);
    return 0;
}

double json_number(Json *json)
{
    char word[LONGEST_WORD];
    take_word(json, word, "a number");
    return number_of(json, word);
}

uint64_t json_whole(Json *json, uint64_t most)
{
    char word[LONGEST_WORD], *end;
    take_word(json, word, "a number");
    errno = 0;
    uint64_t value = strtoull(word, &end, 10);
    if (isdigit(word[0]) && !*end && !errno && value <= most)
        return value;
    json_fail(json, "\"%s\" is %s, not a whole number from 0 to %" PRIu64, json->key, word, most);
    return 0;
}

bool json_boolean(Json *json)
{
    char word[LONGEST_WORD];
    take_word(json, word, "true or false");
    if (strcmp(word, "true") != 0 && strcmp(word, "false") != 0)
        json_fail(json, "it has '%s' where true or false should be", word);
    return word[0] == 't';
}

void json_skip(Json *json)
{
    char word[LONGEST_WORD];
    switch (peek(json)) {
    case '"': json_string(json); break;
    case '{':
        JSON_OBJECT (json)
            json_skip(json);
        break;
    case '[':
        JSON_ARRAY (json)
            json_skip(json);
        break;
    default:
        take_word(json, word, "a value");
        if (strcmp(word, "true") != 0 && strcmp(word, "false") != 0 && strcmp(word, "null") != 0)
            number_of(json, word);
    }
}
