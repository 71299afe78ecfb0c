/* Places in the program. They last as long as the process, whatever is unloaded. */
#pragma once

#include "base/map.h"
#include "base/sync.h"
#include "base/text.h"
#include "driver/tool.h"

typedef struct LineMap LineMap;

typedef struct CallStack {
    const char *frames; /* as the log has them */
    bool is_library;    /* the call is from one of Heddle's libraries, not the program */
    bool is_chevrons;   /* a kernel<<<...>>>() */
} CallStack;

/* A site in a module, or a stack on the host, or nowhere. */
typedef struct Place {
    const LineMap *lines;
    const CallStack *stack;
    uint64_t site;
} Place;

#define NO_PLACE ((Place){NULL, NULL, 0})

static inline Place place_on_device(const LineMap *lines, uint32_t site)
{
    return (Place){lines, NULL, site};
}

static inline Place place_on_host(const CallStack *stack)
{
    return (Place){NULL, stack, 0};
}

/* Loads the unwinder, which a signal handler should not have to do. */
void places_start(void);
void places_learn_module(const ToolModule *module);
const LineMap *places_of_module(const ToolModule *module);

/* Where the program made the call that this thread is in. */
const CallStack *place_of_call(void);
/* In a signal handler: where the instruction at `pc` is. */
const CallStack *place_of_fault(const void *pc);
/* The stack with these frames, which may be those of another process. */
const CallStack *place_of_frames(const char *frames);

bool place_same_line(Place a, Place b);
/* Appends its frames, as the log has them. */
void place_write(Text *out, Place place);

/* A symbol as the source spells it; with `is_variable`, without its scope. */
const char *source_name(const char *symbol, bool is_variable);
