#include "compiler/nvrtc/message.h"

#include <string.h>

enum { HEADING_SIZE = 1 + sizeof(uint64_t) };

void message_put(Text *message, FieldTag tag, const void *bytes, size_t size)
{
    char heading[HEADING_SIZE] = {(char)tag};
    memcpy(heading + 1, &(uint64_t){size}, sizeof(uint64_t));
    text_append(message, heading, sizeof heading);
    text_append(message, bytes, size);
    text_append(message, "", 1);
}

void message_put_string(Text *message, FieldTag tag, const char *string)
{
    message_put(message, tag, string, strlen(string));
}

Field message_next_field(const Text *message, FieldTag tag, size_t *offset)
{
    while (message->length - *offset > HEADING_SIZE) {
        const char *heading = message->bytes + *offset;
        uint64_t size;
        memcpy(&size, heading + 1, sizeof size);
        if (size >= message->length - *offset - HEADING_SIZE)
            break;
        *offset += HEADING_SIZE + size + 1;
        if (*heading == (char)tag)
            return (Field){heading + HEADING_SIZE, size};
    }
    return (Field){0};
}

Field message_field(const Text *message, FieldTag tag)
{
    return message_next_field(message, tag, &(size_t){0});
}

Words message_strings(Arena *arena, const Text *message, FieldTag tag)
{
    Words strings = {0};
    size_t offset = 0;
    for (Field field; (field = message_next_field(message, tag, &offset)).bytes;)
        VEC_PUSH(arena, &strings, field.bytes);
    return strings;
}
