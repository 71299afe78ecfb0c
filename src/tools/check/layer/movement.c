#include "tools/check/layer/movement.h"

#include <inttypes.h>

#include "tools/check/layer/copies.h"
#include "tools/check/layer/host_access.h"
#include "tools/check/layer/shadow.h"

/* Padding is shorter than this. */
enum { SUSPICIOUS_RUN = 64 };

typedef struct Stretch {
    Object *object; /* NULL for the host's own memory */
    Box box;        /* whose start counts from the object's */
} Stretch;

/* A copy has a source; anything else just defines what it writes. */
struct Movement {
    Stretch to, from;
    bool leaves_device;
    Movement *next;
};

static Stretch stretch_of(Task *task, Box box)
{
    Object *object = object_at(box.start, false);
    Stretch stretch = {NULL, box};
    if (object && !object->is_freed &&
        box.start + box_span(box) <= object->range.start + object->range.size) {
        stretch.object = task_use(task, object)->object;
        stretch.box.start -= object->range.start;
    }
    object_release(object);
    return stretch;
}

static uint64_t row_count(Box box)
{
    return box.height * box.depth;
}

static uint64_t row_start(Box box, uint64_t row)
{
    return box.start + row % box.height * box.pitch + row / box.height * box.slice_pitch;
}

static void touch(Task *task, Stretch stretch, Touch how, bool is_awaited)
{
    if (!stretch.object)
        return;
    task->has_footprints |=
        object_is_host_visible(stretch.object) && check_wants(CHECK_STREAM_RACE);
    for (uint64_t row = 0; task->has_footprints && row < row_count(stretch.box); row++)
        task_touch(task, stretch.object, how, row_start(stretch.box, row), stretch.box.width);
    if (!is_awaited)
        host_access_guard(task, stretch.object, stretch.box.start, box_span(stretch.box),
                          how == TOUCH_WRITE);
}

static Movement *add_movement(Task *task, Stretch to)
{
    Movement *movement = ARENA_NEW(&task->arena, Movement);
    *movement = (Movement){.to = to, .next = task->movement};
    return task->movement = movement;
}

static bool has_no_gaps(Box box)
{
    return box_span(box) == box.width * row_count(box);
}

/* A copy that defines a whole object at once need not touch its shadow. */
static Box as_one_row(Box box)
{
    box.width = box_span(box);
    box.height = box.depth = 1;
    return box;
}

static void prepare_copy(Task *task, const CUDA_MEMCPY3D *params, bool is_awaited)
{
    Box destination = BOX_OF(params, dst), source = BOX_OF(params, src);
    if (has_no_gaps(destination) && has_no_gaps(source)) {
        destination = as_one_row(destination);
        source = as_one_row(source);
    }
    Stretch to = stretch_of(task, destination), from = stretch_of(task, source);
    Movement *movement = add_movement(task, to);
    movement->from = from;
    movement->leaves_device = !to.object || !to.object->contents.shadow;
    touch(task, to, TOUCH_WRITE, is_awaited);
    touch(task, from, TOUCH_READ, is_awaited);
}

static void prepare_write(Task *task, Box box)
{
    Stretch to = stretch_of(task, box);
    add_movement(task, to);
    touch(task, to, TOUCH_WRITE, false);
}

static Box device_rows(uint64_t start, uint64_t width, uint64_t height, uint64_t pitch)
{
    return (Box){CU_MEMORYTYPE_DEVICE, start, width, height, 1, pitch, 0};
}

static void check_operand(const Task *task, const HeddleAccess *operand)
{
    Object *object = object_at(operand->address, true);
    uint64_t offset = object ? operand->address - object->range.start : 0;
    bool is_freed = object && object->freed.order;
    bool is_host = !object && !tool_range_has(tool_space.all, operand->address);
    CheckKind kind = is_freed  ? CHECK_USE_AFTER_FREE
                     : is_host ? CHECK_HOST_POINTER
                               : CHECK_OUT_OF_BOUNDS;
    Topic topic = {kind, .place = place_on_host(task->stack), .order = task->order};
    Draft draft;
    if ((is_freed || !tool_memory_holds(operand->address, operand->bytes)) &&
        finding_begin(&draft, topic, 1)) {
        finding_say(&draft, "%s %s %s from byte %" PRIu64 " of %s%s", task->name,
                    operand->writes ? "writes" : "reads",
                    draft_amount(&draft, operand->bytes, "byte"), offset,
                    object ? object_describe(&draft, object) : "memory that is not the device's",
                    is_freed ? " that was freed" : "");
        if (object)
            object_add_notes(&draft, object);
        finding_end(&draft, "check the call's pointers, sizes and leading dimensions against the "
                            "allocations");
    }
    object_release(object);
}

static void prepare_library_call(Task *task, const HeddleLibraryCall *call)
{
    for (const HeddleAccess *each = call->accesses; each < call->accesses + call->access_count;
         each++) {
        if (!each->bytes)
            continue;
        check_operand(task, each);
        Stretch stretch = stretch_of(task, device_rows(each->address, each->bytes, 1, 0));
        if (each->writes)
            add_movement(task, stretch);
        if (!each->has_gaps)
            touch(task, stretch, each->writes ? TOUCH_WRITE : TOUCH_READ, false);
    }
}

static void prepare_free(Task *task, CUdeviceptr address)
{
    Object *object = object_allocated_at(address);
    if (!object)
        return;
    object->freed = (Deed){task->name, place_on_host(task->stack), task->order};
    task_touch(task, object, TOUCH_WRITE, 0, object->range.size);
    object_release(object);
}

void movement_prepare(Task *task, const Work *work, bool is_awaited)
{
    const CUDA_MEMSET_NODE_PARAMS *fill = &work->fill;
    switch (work->kind) {
    case WORK_COPY: prepare_copy(task, &work->copy.params, is_awaited); break;
    case WORK_FILL:
        prepare_write(task, device_rows(fill->dst, fill->width * fill->elementSize, fill->height,
                                        fill->pitch));
        break;
    case WORK_WRITE_VALUE:
        add_movement(task,
                     stretch_of(task, device_rows(work->value.address, work->value.bytes, 1, 0)));
        break;
    case WORK_LIBRARY: prepare_library_call(task, work->library); break;
    case WORK_FREE: prepare_free(task, work->free); break;
    default: break;
    }
}

/* The host's use of what it fetches cannot be seen, and may be only of the part that was written.
 */
static bool warn_of_undefined(const Task *task, const Object *object, uint64_t start, uint64_t size)
{
    const uint8_t *shadow = object->contents.shadow;
    uint64_t end = start + size, run = 0;
    for (; start < end; start += run) {
        start += shadow_span(shadow + start, end - start, STORED_DEFINED);
        for (run = 0; start + run < end && shadow[start + run] != STORED_DEFINED;)
            run++;
        if (run >= min_u64(SUSPICIOUS_RUN, object->range.size))
            break;
    }
    Topic topic = {CHECK_UNINITIALIZED, DOUBTFUL, place_on_host(task->stack), .order = task->order};
    Draft draft;
    if (start < end && !task->stack->is_library && finding_begin(&draft, topic, 1)) {
        finding_say(
            &draft, "%s fetches %s that no defined value has reached, from byte %" PRIu64 " of %s",
            task->name, draft_amount(&draft, run, "byte"), start, object_describe(&draft, object));
        object_add_notes(&draft, object);
        finding_end(&draft,
                    "this is harmless if the host ignores them; if not, check that the grid "
                    "covers every element");
    }
    return start < end;
}

static void carry_out(const Task *task, const Movement *movement)
{
    Stretch to = movement->to, from = movement->from;
    bool inspects = movement->leaves_device && from.object && !from.object->contents.is_defined;
    for (uint64_t row = 0; row < row_count(to.box); row++) {
        uint64_t source = from.object ? row_start(from.box, row) : 0;
        if (inspects)
            inspects = !warn_of_undefined(task, from.object, source, to.box.width);
        if (to.object)
            contents_copy(to.object, row_start(to.box, row), from.object, source, to.box.width);
    }
}

void movement_end(Task *task)
{
    for (const Movement *movement = task->movement; movement; movement = movement->next)
        carry_out(task, movement);
}
