// The plain meaning of a launch, on the host: a fiber for each thread, blocks one after another.
// Threads that synchronise wait until all of their party have come, as the CUDA guide words it.
#pragma once

#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

namespace reference
{

constexpr size_t STACK_BYTES = 64 << 10;
constexpr u32 WHOLE_BLOCK = 0; // in place of a warp's mask

struct Thread {
    ucontext_t context;
    enum { RUNNABLE, WAITING, EXITED } state;
    uint3 index;
    u32 id, party, offered;
    u32 lanes[32]; // what each lane offered at the last warp operation
};

static std::vector<Thread> threads;
static Thread *self;
static ucontext_t scheduler;
static std::function<void()> body;
static uint3 block_index;
static dim3 block_shape, grid_shape;
static u32 barrier_count;

static void wait_for(u32 party, u32 value)
{
    self->state = Thread::WAITING;
    self->party = party;
    self->offered = value;
    swapcontext(&self->context, &scheduler);
}

static u32 barrier(bool predicate)
{
    wait_for(WHOLE_BLOCK, predicate);
    return barrier_count;
}

static const u32 *exchange(u32 mask, u32 value)
{
    wait_for(mask, value);
    return self->lanes;
}

static bool release_warp(const Thread &waiter)
{
    const u32 mask = waiter.party, first = waiter.id / 32 * 32;
    u32 lanes[32] = {};
    for (u32 lane = 0; lane < 32; lane++) {
        if (!(mask >> lane & 1))
            continue;
        const Thread &member = threads.at(first + lane);
        if (member.state != Thread::WAITING || member.party != mask)
            return false;
        lanes[lane] = member.offered;
    }
    for (u32 lane = 0; lane < 32; lane++) {
        if (mask >> lane & 1) {
            memcpy(threads[first + lane].lanes, lanes, sizeof lanes);
            threads[first + lane].state = Thread::RUNNABLE;
        }
    }
    return true;
}

// Wakes every party that is complete. Returns false once all threads have exited.
static bool release()
{
    bool released = false;
    for (Thread &thread : threads) {
        if (thread.state == Thread::WAITING && thread.party != WHOLE_BLOCK)
            released |= release_warp(thread);
    }
    if (released)
        return true;
    barrier_count = 0;
    for (Thread &thread : threads) {
        if (thread.state == Thread::EXITED)
            continue;
        if (thread.party != WHOLE_BLOCK) {
            fprintf(stderr, "the generator made a kernel that deadlocks\n");
            exit(2);
        }
        barrier_count += thread.offered;
        thread.state = Thread::RUNNABLE;
        released = true;
    }
    return released;
}

static void run_thread()
{
    body();
    self->state = Thread::EXITED;
}

static void run_block(bool backwards)
{
    static std::vector<char> stacks(1024 * STACK_BYTES);
    const dim3 shape = block_shape;
    threads.resize(shape.x * shape.y * shape.z);
    for (u32 id = 0; id < threads.size(); id++) {
        Thread &thread = threads[id];
        thread.state = Thread::RUNNABLE;
        thread.id = id;
        thread.index = {id % shape.x, id / shape.x % shape.y, id / shape.x / shape.y};
        getcontext(&thread.context);
        thread.context.uc_stack.ss_sp = &stacks[id * STACK_BYTES];
        thread.context.uc_stack.ss_size = STACK_BYTES;
        thread.context.uc_link = &scheduler;
        makecontext(&thread.context, run_thread, 0);
    }
    do {
        for (size_t turn = 0; turn < threads.size(); turn++) {
            self = &threads[backwards ? threads.size() - 1 - turn : turn];
            if (self->state == Thread::RUNNABLE)
                swapcontext(&scheduler, &self->context);
        }
    } while (release());
}

static void launch(dim3 grid, dim3 block, bool backwards, std::function<void()> kernel)
{
    grid_shape = grid;
    block_shape = block;
    body = kernel;
    for (u32 id = 0; id < grid.x * grid.y * grid.z; id++) {
        block_index = {id % grid.x, id / grid.x % grid.y, id / grid.x / grid.y};
        run_block(backwards);
    }
}

// The lanes of `mask` that offered `wanted`.
static u32 lanes_offering(u32 mask, u32 value, u32 wanted)
{
    const u32 *lanes = exchange(mask, value);
    u32 found = 0;
    for (u32 lane = 0; lane < 32; lane++)
        found |= (u32)(lanes[lane] == wanted) << lane;
    return found & mask;
}

static u32 ballot(u32 mask, bool predicate)
{
    return lanes_offering(mask, predicate, true);
}

static u32 match_any(u32 mask, u32 value)
{
    return lanes_offering(mask, value, value);
}

static u32 reduce_add(u32 mask, u32 value)
{
    const u32 *lanes = exchange(mask, value);
    u32 sum = 0;
    for (u32 lane = 0; lane < 32; lane++)
        sum += lanes[lane];
    return sum;
}

static u32 shuffle(ShuffleMode mode, u32 mask, u32 value, u32 operand, u32 width)
{
    return exchange(mask, value)[source_lane(mode, self->id % 32, operand, width)];
}

template <class Word, class Operand, class Rule>
static Word update(Word *place, Operand x, Rule rule)
{
    const Word old = *place;
    *place = rule(old, (Word)x);
    return old;
}

static u32 compare_and_swap(u32 *place, u32 expected, u32 value)
{
    return update(place, value, [=](u32 old, u32 x) { return old == expected ? x : old; });
}

template <class Word> static Word dot_product(Word a, Word b, Word sum)
{
    for (int shift = 0; shift < 32; shift += 8)
        sum += ((Word)((u32)a << shift) >> 24) * ((Word)((u32)b << shift) >> 24);
    return sum;
}

// For positive numbers whose sum a double holds exactly.
static float add_towards_zero(float x, float y)
{
    const float nearest = x + y;
    return nearest > (double)x + y ? __builtin_nextafterf(nearest, 0) : nearest;
}

} // namespace reference
