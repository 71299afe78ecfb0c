/* Whatever stride analysis says of a random expression must be true of its value in every lane. */
#include <inttypes.h>

#include "assembler/opt/fold.h"
#include "assembler/vectorize/shape.h"
#include "support/test.h"

enum { MOST_LANES = 128, NODES = 14, EXPRESSIONS = 40000 };

typedef struct Node {
    IrInst inst;
    IrInst *args[IR_MOST_PURE_ARGS];
    Shape shape;
    uint64_t lanes[MOST_LANES];
} Node;

typedef struct Trial {
    uint64_t state;
    Geometry geometry;
    Node nodes[NODES];
    uint32_t count;
} Trial;

static uint64_t draw(Trial *trial, uint64_t limit)
{
    trial->state = trial->state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (trial->state >> 24) % limit : 0;
}

/* Near a power of two, where things wrap and carry. */
static uint64_t edgy_number(Trial *trial, IrType type)
{
    uint64_t power = (uint64_t)1 << draw(trial, ir_type_bits(type));
    uint64_t choices[] = {power, power - 1, power - draw(trial, 70), draw(trial, 40), -power};
    return choices[draw(trial, ARRAY_LEN(choices))] & low_bits(ir_type_bits(type));
}

static Node *add_node(Trial *trial, IrOp op, IrType type, uint64_t imm, Node *const *args,
                      uint32_t arg_count)
{
    Node *node = &trial->nodes[trial->count++];
    Shape shapes[IR_MOST_PURE_ARGS] = {0};
    node->inst = (IrInst){op, type, .imm = imm, .arg_count = arg_count, .args = node->args};
    for (uint32_t i = 0; i < arg_count; i++) {
        node->args[i] = &args[i]->inst;
        shapes[i] = args[i]->shape;
    }
    node->shape = shape_of_result(&trial->geometry, &node->inst, shapes);
    for (uint32_t lane = 0; lane < trial->geometry.lanes; lane++) {
        uint64_t values[IR_MOST_PURE_ARGS] = {0};
        for (uint32_t i = 0; i < arg_count; i++)
            values[i] = args[i]->lanes[lane];
        node->lanes[lane] = imm;
        if (arg_count)
            opt_evaluate(&node->inst, values, &node->lanes[lane]);
    }
    return node;
}

static void add_inputs(Trial *trial)
{
    uint32_t lanes = trial->geometry.lanes;
    uint64_t first = draw(trial, trial->geometry.threads / lanes) * lanes;
    uint64_t unknown = edgy_number(trial, IR_I32);
    Node *thread = add_node(trial, IR_SPECIAL, IR_I32, IR_THREAD, NULL, 0);
    Node *uniform = add_node(trial, IR_SPECIAL, IR_I32, IR_ENV_1, NULL, 0);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        thread->lanes[lane] = first + lane;
        uniform->lanes[lane] = unknown;
    }
}

static Node *some_node(Trial *trial, IrType type)
{
    Node *node = &trial->nodes[draw(trial, trial->count)];
    return node->inst.type == type && draw(trial, 2)
               ? node
               : add_node(trial, IR_CONST, type, edgy_number(trial, type), NULL, 0);
}

static void add_operation(Trial *trial)
{
    static const IrOp ops[] = {IR_ADD,   IR_ADD,  IR_SUB,  IR_MUL,  IR_AND,  IR_OR,
                               IR_XOR,   IR_SHL,  IR_LSHR, IR_ASHR, IR_UDIV, IR_UREM,
                               IR_ULT,   IR_SLE,  IR_SLT,  IR_ULE,  IR_ZEXT, IR_SEXT,
                               IR_TRUNC, IR_UMIN, IR_UMAX, IR_SMIN, IR_SMAX};
    Node *x = &trial->nodes[draw(trial, 2) ? trial->count - 1 : draw(trial, trial->count)];
    IrOp op = ops[draw(trial, ARRAY_LEN(ops))];
    IrType type = x->inst.type;
    if (type == IR_I1) {
        Node *args[] = {x, some_node(trial, IR_I32), some_node(trial, IR_I32)};
        add_node(trial, IR_SELECT, IR_I32, 0, args, 3);
    } else if (op == IR_ZEXT || op == IR_SEXT || op == IR_TRUNC) {
        bool narrows = type == IR_I64 || (op == IR_TRUNC && type > IR_I8);
        add_node(trial, narrows ? IR_TRUNC : (op == IR_SEXT ? IR_SEXT : IR_ZEXT),
                 narrows ? type - 1 : type + 1, 0, &x, 1);
    } else {
        Node *y = some_node(trial, type);
        bool swaps = draw(trial, 5) == 0;
        add_node(trial, op, ir_is_comparison(op) ? IR_I1 : type, 0,
                 (Node *[]){swaps ? y : x, swaps ? x : y}, 2);
    }
}

/* NULL if the shape is true. */
static const char *contradiction(const Node *node, uint32_t lanes)
{
    Shape shape = node->shape;
    uint64_t all = low_bits(ir_type_bits(node->inst.type)), first = 0, jump = 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint64_t value = node->lanes[lane], place = lane % shape.segment;
        first = place ? first : value;
        jump = place ? jump : 0;
        uint64_t stepped = first + place * (uint64_t)shape.stride;
        jump = value == (stepped & all) ? jump : (uint64_t)shape.jump;
        if (value != ((stepped + jump) & all))
            return "stride";
        if (first & low_bits(shape.zeros))
            return "zeros";
        if ((value ^ node->lanes[0]) & low_bits(shape.common))
            return "common bits";
        if (value & ~low_bits(shape.width))
            return "width";
    }
    return NULL;
}

TEST(shapes_are_true_of_every_lane)
{
    static Trial trial;
    uint32_t with_stride = 0;
    for (uint64_t seed = 0; seed < EXPRESSIONS; seed++) {
        uint32_t lanes = WARP_SIZE << seed % 3;
        trial =
            (Trial){seed, {lanes, lanes / 8, CUBIN_MAX_BLOCK_THREADS, 1, INT32_MAX}, .count = 0};
        add_inputs(&trial);
        while (trial.count + IR_MOST_PURE_ARGS <= NODES) {
            add_operation(&trial);
            const Node *node = &trial.nodes[trial.count - 1];
            const char *wrong = contradiction(node, lanes);
            with_stride += node->shape.stride != 0;
            if (wrong) {
                test_fail(t, "seed %" PRIu64 ": wrong %s for %s", seed, wrong,
                          ir_op_info[node->inst.op].text);
                return;
            }
        }
    }
    /* An analysis that called everything varying would be true too. */
    CHECK(with_stride > EXPRESSIONS / 10);
}
