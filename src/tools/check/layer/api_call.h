/* The call that a thread is in, and whether the program looks at the errors that calls return. */
#pragma once

#include "tools/check/layer/object.h"

/* Wraps every entry, so it comes after the wrappers that need api_call_name. */
void api_call_wrap(DriverTable *table);

/* The runtime's name for it if there is one, else the driver's; NULL outside both. */
const char *api_call_name(void);
/* The driver's name alone; "" outside a call. */
const char *api_call_entry(void);
Deed api_call_deed(void);

/* Whether work for the stream goes into a graph, whose own allocations do not exist yet. */
bool api_call_is_captured(CUstream handle);

static inline Topic api_call_topic(CheckKind kind)
{
    Deed deed = api_call_deed();
    return (Topic){kind, .place = deed.place, .order = deed.order};
}

/* A kernel's fault has been reported, so the errors that follow from it need not be. */
void api_call_note_fault(void);
bool api_call_saw_fault(void);
