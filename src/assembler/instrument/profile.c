#include "assembler/instrument/profile.h"

#include "assembler/ir/builder.h"
#include "base/map.h"
#include "format/cubin/counters.h"

/* Which lanes of a generic access a pattern is for. */
typedef enum Part { PART_ALL, PART_SHARED, PART_GLOBAL } Part;

/* Whatever agrees in these, within a block, shares a counter. */
typedef struct CounterKey {
    IrInst *operand; /* a condition or an address; may be NULL */
    uint32_t service, part;
} CounterKey;

typedef struct Counter {
    CounterKey key;
    IrInst *first; /* the first instruction that it counts */
    VEC(CubinTerm) terms;
} Counter;

typedef struct Profiler {
    IrFunc *fn;
    Arena *scratch;
    bool has_local_pointers;
    uint32_t site; /* the latest that has a line */

    /* Of the block. */
    Map counters_by_key;
    VEC(Counter *) counters;
} Profiler;

static Counter *counter_for(Profiler *p, CounterKey key, IrInst *inst)
{
    Counter *counter = map_get(&p->counters_by_key, &key, sizeof key);
    if (counter)
        return counter;
    counter = ARENA_NEW(p->scratch, Counter);
    *counter = (Counter){.key = key, .first = inst};
    map_put(&p->counters_by_key, &key, sizeof key, counter);
    VEC_PUSH(p->scratch, &p->counters, counter);
    return counter;
}

static bool on_one_line(const IrModule *module, uint32_t a, uint32_t b)
{
    const CubinSite *sites = module->sites.items;
    return sites[a].file == sites[b].file && sites[a].line == sites[b].line;
}

static void add_mark(Profiler *p, IrInst *mark)
{
    enum { MOST_TERMS_SEARCHED = 64 };
    bool is_split = mark->imm == CUBIN_DIVERGENT_BRANCH;
    CounterKey key = {mark->arg_count ? mark->args[0] : NULL,
                      is_split ? CUBIN_SERVICE_PROFILE_SPLIT : CUBIN_SERVICE_PROFILE_COUNT,
                      PART_ALL};
    Counter *counter = counter_for(p, key, mark);
    uint32_t count = counter->terms.count;
    for (uint32_t i = count - min_u32(count, MOST_TERMS_SEARCHED); i < count; i++) {
        CubinTerm *term = &counter->terms.items[i];
        if (term->event == mark->imm && on_one_line(p->fn->module, term->site, p->site)) {
            term->amount++;
            return;
        }
    }
    VEC_PUSH(p->scratch, &counter->terms,
             (CubinTerm){.site = p->site, .event = (uint32_t)mark->imm, .amount = 1});
}

static void add_access(Profiler *p, IrInst *access, CubinEvent load, Part part)
{
    IrInst *address = access->args[0];
    uint64_t offset = access->imm;
    /* A generic address must stay whole, to tell its space. */
    for (; part == PART_ALL && address->op == IR_ADD && address->args[1]->op == IR_CONST;
         address = address->args[0])
        offset += address->args[1]->imm;
    Counter *counter =
        counter_for(p, (CounterKey){address, CUBIN_SERVICE_PROFILE_ACCESS, part}, access);
    CubinEvent event = load + (access->op == IR_LOAD ? 0 : access->op == IR_STORE ? 1 : 2);
    VEC_PUSH(p->scratch, &counter->terms,
             (CubinTerm){0, p->site, event, ir_access_bytes(access->access), (int64_t)offset});
}

static bool is_mark(const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_PROFILE_MARK;
}

static void survey(Profiler *p, IrInst *inst)
{
    if (!is_mark(inst) && (!ir_is_access(inst) || inst->access.is_hidden))
        return;
    /* The compiler gives line 0 to code that it has merged from several lines. */
    if (p->fn->module->sites.items[inst->site].line)
        p->site = inst->site;
    if (is_mark(inst)) {
        add_mark(p, inst);
        return;
    }
    IrSpace space = (IrSpace)inst->access.space;
    bool is_generic = space == IR_SPACE_GENERIC;
    if (is_generic || space == IR_SPACE_GLOBAL)
        add_access(p, inst, CUBIN_GLOBAL_LOAD, is_generic ? PART_GLOBAL : PART_ALL);
    if (is_generic || space == IR_SPACE_SHARED)
        add_access(p, inst, CUBIN_SHARED_LOAD, is_generic ? PART_SHARED : PART_ALL);
}

static IrInst *lies_in(IrBuilder *b, IrInst *address, IrSpace space, IrInst *bytes)
{
    IrInst *place = ir_binary(b, IR_SUB, address, ir_leaf(b, IR_WINDOW, IR_I64, space));
    return ir_binary(b, IR_ULT, place, ir_resize(b, bytes, IR_I64, false));
}

static IrInst *lanes_of_part(const Profiler *p, IrBuilder *b, const Counter *counter)
{
    IrInst *address = ir_binary_imm(b, IR_ADD, counter->key.operand, counter->first->imm);
    IrInst *shared_bytes = ir_binary(b, IR_ADD, ir_special(b, IR_STATIC_SHARED_BYTES),
                                     ir_special(b, IR_DYNAMIC_SHARED_BYTES));
    IrInst *private = lies_in(b, address, IR_SPACE_SHARED, shared_bytes);
    if (counter->key.part == PART_SHARED)
        return private;
    if (p->has_local_pointers)
        private = ir_binary(b, IR_OR, private,
                            lies_in(b, address, IR_SPACE_LOCAL, ir_special(b, IR_LOCAL_BYTES)));
    return ir_not(b, private);
}

static void install(const Profiler *p, const Counter *counter)
{
    IrFunc *fn = p->fn;
    IrBuilder b = ir_before(fn, counter->first);
    IrInst *args[] = {counter->key.operand,
                      counter->key.part ? lanes_of_part(p, &b, counter) : NULL};
    ir_service(&b, (CubinServiceId)counter->key.service,
               cubin_counter_imm(fn->counter_bytes, fn->terms.count), !!args[0] + !!args[1], args);
    VEC_FOR_EACH (term, &counter->terms) {
        term->counter = fn->counter_bytes;
        VEC_PUSH(fn->module->arena, &fn->terms, *term);
    }
    fn->counter_bytes += counter->key.service == CUBIN_SERVICE_PROFILE_ACCESS
                             ? CUBIN_PATTERN_WAYS * sizeof(CubinPattern)
                             : sizeof(CubinCount);
}

static bool has_local_pointers(const IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_WINDOW && inst->imm == IR_SPACE_LOCAL)
                return true;
    return false;
}

bool instrument_for_profile(IrFunc *fn)
{
    if (fn->terms.count)
        return false;
    Arena scratch = {0};
    Profiler p = {fn, &scratch, has_local_pointers(fn), fn->site, {0}, {0}};
    IR_FOR_EACH_BLOCK (block, fn) {
        p.counters_by_key = (Map){.arena = &scratch};
        p.counters.count = 0;
        IR_FOR_EACH_INST (inst, block)
            survey(&p, inst);
        VEC_FOR_EACH (counter, &p.counters)
            install(&p, *counter);
        IR_FOR_EACH_INST (inst, block)
            if (is_mark(inst))
                ir_remove(inst);
    }
    arena_free(&scratch);
    return ir_pass_done(fn, fn->terms.count > 0, ANALYSIS_CFG);
}
