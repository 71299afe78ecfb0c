#include "tools/check/layer/python.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/file.h"
#include "tools/check/model/log.h"

enum { MOST_FRAMES = 24 };

/* CPython's functions, from version 3.10 on. Each object is a `void *` here. */
#define PYTHON_API(X)                                       \
    X(int, Py_IsInitialized, void)                          \
    X(void, Py_DecRef, void *)                              \
    X(int, PyGILState_Check, void)                          \
    X(int, PyGILState_Ensure, void)                         \
    X(void, PyGILState_Release, int)                        \
    X(void *, PyGILState_GetThisThreadState, void)          \
    X(void *, PyInterpreterState_Main, void)                \
    X(void *, PyInterpreterState_ThreadHead, void *)        \
    X(void *, PyThreadState_Next, void *)                   \
    X(void *, PyThreadState_GetFrame, void *)               \
    X(void *, PyFrame_GetBack, void *)                      \
    X(void *, PyFrame_GetCode, void *)                      \
    X(int, PyFrame_GetLineNumber, void *)                   \
    X(void *, PyObject_GetAttrString, void *, const char *) \
    X(void *, PyUnicode_EncodeFSDefault, void *)            \
    X(const char *, PyBytes_AsString, void *)               \
    X(void, PyErr_Fetch, void **, void **, void **)         \
    X(void, PyErr_Restore, void *, void *, void *)          \
    X(int, PyGC_Disable, void)                              \
    X(int, PyGC_Enable, void)

static struct {
#define AS_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
    PYTHON_API(AS_MEMBER)
} py;
static const void *interpreter;

static void find_interpreter(void)
{
    bool has_all = true;
#define AS_LOOKUP(Result, name, ...) \
    has_all &= (*(void **)&py.name = dlsym(RTLD_DEFAULT, #name)) != NULL;
    PYTHON_API(AS_LOOKUP)
    if (has_all)
        interpreter = library_at((uintptr_t)py.Py_IsInitialized).identity;
}

bool python_is_present(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_interpreter);
    return interpreter;
}

bool python_owns(LoadedObject object)
{
    return object.identity &&
           (object.identity == interpreter || strstr(object.path, "/lib-dynload/") ||
            starts_with(path_name(object.path), "libffi."));
}

/* Another thread could hold the interpreter's lock while it waits for one that our caller holds. */
static bool can_take_lock(void *thread)
{
    bool is_alone = py.PyInterpreterState_ThreadHead(py.PyInterpreterState_Main()) == thread &&
                    !py.PyThreadState_Next(thread);
    return is_alone || py.PyGILState_Check();
}

static void write_frame(Text *out, void *frame)
{
    void *code = py.PyFrame_GetCode(frame), *name = py.PyObject_GetAttrString(code, "co_filename");
    void *path = name ? py.PyUnicode_EncodeFSDefault(name) : NULL;
    if (path)
        text_printf(out, "site\t%d\t0\t%s\n", py.PyFrame_GetLineNumber(frame),
                    py.PyBytes_AsString(path));
    py.Py_DecRef(path);
    py.Py_DecRef(name);
    py.Py_DecRef(code);
}

/* A collection could call CUDA again from a finaliser, so there is none meanwhile. */
static void write_stack(Text *out, void *thread)
{
    void *type, *value, *traceback;
    int state = py.PyGILState_Ensure();
    bool was_collecting = py.PyGC_Disable();
    py.PyErr_Fetch(&type, &value, &traceback);
    void *frame = py.PyThreadState_GetFrame(thread);
    for (int i = 0; frame && i < MOST_FRAMES; i++) {
        write_frame(out, frame);
        void *caller = py.PyFrame_GetBack(frame);
        py.Py_DecRef(frame);
        frame = caller;
    }
    py.Py_DecRef(frame);
    py.PyErr_Restore(type, value, traceback);
    if (was_collecting)
        py.PyGC_Enable();
    py.PyGILState_Release(state);
}

void python_write_frames(Text *out)
{
    void *thread = py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL;
    if (thread && can_take_lock(thread))
        write_stack(out, thread);
    text_puts(out, "site\t0\t0\t" CHECK_PYTHON_FRAME "\n");
}
