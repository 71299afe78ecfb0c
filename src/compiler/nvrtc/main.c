/* heddle-rtc, which only the NVRTC library runs: a request on stdin, the reply on stdout, and the
 * log on stderr. */
#include <unistd.h>

#include "base/descriptor.h"
#include "compiler/nvrtc/compile.h"
#include "compiler/nvrtc/message.h"

int main(void)
{
    static Arena arena;
    static Text request;
    Diag diag = {.text.arena = &arena};
    Text reply = {.arena = &arena};
    request.bytes = descriptor_read(STDIN_FILENO, &request.length);
    if (!request.bytes || !message_field(&request, FIELD_SOURCE).bytes) {
        fputs("heddle-rtc is a part of the NVRTC library, which runs it.\n", stderr);
        return 1;
    }
    char result = (char)rtc_compile(&arena, &diag, &request, &reply);
    diag_flush(&diag);
    message_put(&reply, FIELD_RESULT, &result, 1);
    return descriptor_write(STDOUT_FILENO, reply.bytes, reply.length) ? 0 : 1;
}
