/* What each kind of device does with the optimised module, for its own speed. */
#include "compiler/ptxgen/device.h"
#include "compiler/ptxgen/loops.h"

#define COMBINE "instcombine<no-verify-fixpoint>"
#define UNROLL(kinds) "loop-unroll<O3;partial;" kinds ";no-peeling;no-upperbound;full-unroll-max=0>"
#define UNROLL_ANY \
    "function(" UNROLL("runtime") "," COMBINE ",loop-mssa(licm),instsimplify,simplifycfg)"
/* A loop that makes at most a few trips becomes straight code, and its arrays may become registers.
 */
#define UNROLL_BOUNDED                                                                             \
    "function(loop-unroll<O3;no-partial;no-runtime;no-peeling;upperbound;full-unroll-max=8>,sroa<" \
    "preserve-cfg>)"
#define UNROLL_COUNTED "function(" UNROLL("no-runtime") "," COMBINE ",simplifycfg)"

/* The numbers are in LLVM's units. */
static const struct {
    unsigned any_loop, counted_loop; /* the size that an unrolled loop may reach */
    unsigned trip_count;             /* what working out the number of trips may cost */
    bool unrolls_ragged_loops, unrolls_bounded_loops, saves_registers;
} tunings[] = {
    [DEVICE_GPU] = {300, 300, 8, true, true, true},
    [DEVICE_CPU] = {150, 300, 4, false, false, false},
};

static bool unroll(Unit *unit, const DeviceOptions *options, unsigned size, const char *passes)
{
    set_llvm_option(arena_printf(unit->arena, "-unroll-partial-threshold=%u", size));
    return run_passes(unit, options, passes);
}

/* Each trip keeps its test, so a loop without branches is left for NVIDIA's assembler, which
 * overlaps its loads. */
static bool unroll_bounded(Unit *unit, const DeviceOptions *options)
{
    loops_hold_straight(unit);
    bool succeeded = run_passes(unit, options, UNROLL_BOUNDED);
    loops_release_straight(unit);
    return succeeded;
}

/* A device hides latency by overlapping a loop's iterations, so loops are unrolled more than LLVM
 * would: up to four times, and again if the count is a constant, as that leaves no remainder. The
 * remainder goes first, as straight code, which NVIDIA's assembler schedules better. */
bool tuning_apply(Unit *unit, const DeviceOptions *options, DeviceKind kind)
{
    if (tunings[kind].unrolls_ragged_loops)
        ragged_loops_release(unit);
    set_llvm_option(
        arena_printf(unit->arena, "-scev-cheap-expansion-budget=%u", tunings[kind].trip_count));
    if (tunings[kind].unrolls_bounded_loops && !unroll_bounded(unit, options))
        return false;
    if (!unroll(unit, options, tunings[kind].any_loop, UNROLL_ANY) || !remove_guards(unit, options))
        return false;
    if (copies_keep_wide(unit) && !run_passes(unit, options, "always-inline"))
        return false;
    choices_merge(unit);
    if (!unroll(unit, options, tunings[kind].counted_loop, UNROLL_COUNTED))
        return false;
    latches_repeat_if_true(unit);
    objects_name_spaces(unit);
    if (tunings[kind].saves_registers)
        remat_across_barriers(unit);
    return true;
}

bool device_tunes_for_cpu(const Unit *unit, const DeviceOptions *options)
{
    /* Making a second PTX of a library of templates would add a fifth to the build. */
    enum { MOST_INSTRUCTIONS = 20000 };
    return options->build == BUILD_OPTIMISED &&
           module_instructions(unit).count <= MOST_INSTRUCTIONS;
}
