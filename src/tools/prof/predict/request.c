#include "tools/prof/predict/request.h"

#include "tools/prof/model/cost.h"

enum { WIDEST_ACCESS = 16, LOCAL_OWNER_BITS = 17 };
/* From the rows shared.add_*float.*, l1.load_4.stride_132 and l1.constant.* of the calibration. */
enum { LOOP_PASSES = 3, CONTENDED_LOOP_PASSES = 13, TAGS_PER_CYCLE = 4, CONSTANT_PASSES = 2 };

#define LOCAL_LINES ((uint64_t)1 << 56)

static LineUse *use_of(Request *request, uint64_t line)
{
    for (uint32_t i = request->line_count; i-- > 0;)
        if (request->lines[i].line == line)
            return &request->lines[i];
    request->lines[request->line_count] = (LineUse){.line = line};
    return &request->lines[request->line_count++];
}

void request_find_lines(Request *request, const GpuOp *op, uint32_t mask, const uint64_t *addresses)
{
    uint8_t users[WARP_SIZE][LINE_BYTES / 4];
    request->line_count = 0;
    FOR_EACH_LANE (lane, mask) {
        LineUse *use = use_of(request, addresses[lane] / LINE_BYTES);
        uint32_t words = words_at(addresses[lane], op->access.bytes);
        uint8_t *count = &users[use - request->lines][addresses[lane] % LINE_BYTES / 4];
        *count = use->words & words ? *count + 1 : 1;
        uint8_t *most = &use->repeats[addresses[lane] % LINE_BYTES / SECTOR_BYTES];
        *most = (uint8_t)max_u32(*most, *count);
        use->words |= words;
    }
}

/* Each word of local memory has a line, in which the lanes lie side by side. */
static void describe_local(Request *request, const GpuOp *op, uint32_t mask,
                           const uint64_t *addresses, uint32_t owner)
{
    uint32_t words = (uint32_t)div_round_up(op->access.bytes, 4);
    uint64_t first = LOCAL_LINES + ((uint64_t)owner << LOCAL_OWNER_BITS);
    FOR_EACH_LANE (lane, mask)
        use_of(request, first + (addresses[lane] / 4 & low_bits(LOCAL_OWNER_BITS)))->words |=
            1U << lane;
    request->passes = request->line_count * words;
    request->fewest_passes = words;
}

/* Lanes that want different constants are served one after another. */
static void describe_constant(Request *request, uint32_t mask, const uint64_t *addresses)
{
    FOR_EACH_LANE (lane, mask)
        use_of(request, addresses[lane]);
    request->passes = request->line_count > 1 ? request->line_count * CONSTANT_PASSES : 0;
    request->line_count = 0;
}

/* A bulk copy is seen one chunk at a time. The chunk that begins a line stands for all of it. */
static void describe_chunk(Request *request, uint64_t address)
{
    request->lines[0] = (LineUse){address / LINE_BYTES, .words = UINT32_MAX};
    request->line_count = request->passes = request->fewest_passes = address % LINE_BYTES == 0;
}

static uint32_t most_in_one_bank(uint32_t mask, const uint64_t *addresses)
{
    uint32_t lanes[BANKS] = {0}, most = 0;
    FOR_EACH_LANE (lane, mask)
        most = max_u32(most, ++lanes[addresses[lane] / BANK_BYTES % BANKS]);
    return most;
}

/* Shared memory adds integers itself, one lane of a bank at a time, or counts all lanes that add 1.
 * Other atomics are loops round a compare-and-swap. */
static void describe_shared_atomic(Request *request, const GpuOp *op, uint32_t mask,
                                   const uint64_t *addresses, Cost as_load)
{
    const PtxOpcode *opcode = op->inst->opcode;
    const PtxOperand *amount = &op->inst->operands[op->access.operand + 1];
    bool is_loop =
        ptx_is_float(opcode->types[0]) || (op->access.bytes > 4 && !ptx_has(opcode, PTX_CAS));
    bool counts = ptx_has(opcode, PTX_ADD) && amount->kind == PTX_INTEGER && amount->value == 1;
    uint32_t rounds = counts ? as_load.transactions : most_in_one_bank(mask, addresses);
    request->fewest_passes = is_loop ? LOOP_PASSES : 1;
    request->passes =
        rounds * (is_loop && rounds > 1 ? CONTENDED_LOOP_PASSES : request->fewest_passes);
}

/* Shared memory and the L1 cache have the same banks. But only shared memory serves more of a
 * wide load's lanes at once when they pair up. */
static Cost cost_in_banks(const GpuOp *op, GpuSpace space, uint32_t mask, const uint64_t *addresses)
{
    uint32_t bytes = min_u32(op->access.bytes, WIDEST_ACCESS);
    uint64_t aligned[WARP_SIZE];
    FOR_EACH_LANE (lane, mask)
        aligned[lane] = addresses[lane] & -(uint64_t)bytes;
    WarpAccess access = {aligned, 0, mask, bytes};
    bool may_pair = space == GPU_SHARED && op->access.action != GPU_STORE;
    Cost cost = cost_of_access(may_pair ? CUBIN_SHARED_LOAD : CUBIN_SHARED_STORE, &access);
    cost.transactions *= op->access.bytes / bytes;
    cost.excess *= op->access.bytes / bytes;
    return cost;
}

void request_describe(Request *request, const GpuOp *op, GpuSpace space, uint32_t mask,
                      const uint64_t *addresses, uint32_t owner)
{
    request->space = space;
    request->line_count = request->fewest_passes = 0;
    if (space == GPU_LOCAL) {
        describe_local(request, op, mask, addresses, owner);
        return;
    }
    if (space == GPU_CONSTANT) {
        describe_constant(request, mask, addresses);
        return;
    }
    if (op->access.is_bulk) {
        describe_chunk(request, addresses[trailing_zeros(mask)]);
        return;
    }
    Cost banks = cost_in_banks(op, space, mask, addresses);
    request->passes = banks.transactions;
    request->fewest_passes = banks.transactions - banks.excess;
    if (space == GPU_SHARED && op->access.action == GPU_ATOMIC)
        describe_shared_atomic(request, op, mask, addresses, banks);
    if (space == GPU_SHARED)
        return;
    request_find_lines(request, op, mask, addresses);
    request->passes =
        max_u32(request->passes, (uint32_t)div_round_up(request->line_count, TAGS_PER_CYCLE));
    /* A copy into shared memory passes through the banks again. */
    uint32_t stores = op->access.is_async ? request->fewest_passes : 0;
    request->passes += stores;
    request->fewest_passes += stores;
}
