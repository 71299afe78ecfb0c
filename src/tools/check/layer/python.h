/* The lines of Python that led to a call, when the checked program is an interpreter. */
#pragma once

#include "base/os/library.h"
#include "base/text.h"

bool python_is_present(void);
/* Whether it is the interpreter, or the way by which ctypes calls C. */
bool python_owns(LoadedObject object);

/* Appends the calling thread's Python frames as the log has them, innermost first. */
void python_write_frames(Text *out);
