#include "tools/prof/report/explain.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/prof/report/remarks.h"

/* A kernel with this share of the peak speed has little left to gain from its unit. One that reads
 * each byte so often from the L1 cache could share tiles. */
static const double NEAR_PEAK = 0.45, REUSE = 4;

const char *prediction_notice(const GpuCard *card, Arena *arena)
{
    const char *trust =
        card->error.kernels
            ? arena_printf(arena, "On that card, the median error for %u kernels was %u%%.",
                           card->error.kernels, card->error.median_percent)
            : "The model has not been compared with that card, so its error is unknown.";
    return arena_printf(arena, "Times are predicted for the %s; no GPU was used. %s", card->product,
                        trust);
}

Roofline roofline_of(const Prediction *p, const GpuCard *card)
{
    const struct {
        const char *name;
        double flops, lanes;
    } units[] = {{"floats", p->single_flops, card->lanes[GPU_FLOAT]},
                 {"doubles", p->double_flops, card->lanes[GPU_DOUBLE]},
                 {"halves", p->half_flops, 2.0 * card->lanes[GPU_HALF]},
                 {"tensor cores", p->tensor_flops, card->lanes[GPU_TENSOR]}};
    size_t most = 0;
    for (size_t i = 1; i < ARRAY_LEN(units); i++)
        most = units[i].flops > units[most].flops ? i : most;
    double flops = units[most].flops, bytes = p->dram_read_bytes + p->dram_write_bytes;
    return (Roofline){units[most].name,
                      flops,
                      bytes > 0 ? flops / bytes : INFINITY,
                      flops / p->ns,
                      2e-3 * units[most].lanes * card->sm_count * card->clock_mhz,
                      bytes / p->ns,
                      gpu_memory_gbs(card)};
}

static const char *duration(Arena *arena, double ns)
{
    return ns < 1e6 ? arena_printf(arena, "%.1f us", ns / 1e3)
                    : arena_printf(arena, "%.2f ms", ns / 1e6);
}

static bool is_mostly_launch(const Prediction *p, const GpuCard *card)
{
    return p->ns < 2e3 * card->timing->kernel_us;
}

static const char *explain_limit(Arena *arena, const Prediction *p, const GpuCard *card)
{
    if (is_mostly_launch(p, card))
        return "Most of that is the cost of any launch.";
    Limit first = prediction_limit(p), second = first == 0;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        second = limit != first && p->limit_ns[limit] > p->limit_ns[second] ? limit : second;
    return arena_printf(arena, "Limited by %s, which alone would take %s. Next is %s, with %s.",
                        limit_info[first].name, duration(arena, p->limit_ns[first]),
                        limit_info[second].name, duration(arena, p->limit_ns[second]));
}

static const char *explain_occupancy(Arena *arena, const Prediction *p, const GpuCard *card)
{
    const char *cause = p->resident == p->by_warps       ? "threads"
                        : p->resident == p->by_slots     ? "slots for blocks"
                        : p->resident == p->by_registers ? "registers"
                                                         : "shared memory";
    const char *filling =
        p->blocks < card->sm_count
            ? arena_printf(arena, "The grid reaches only %.0f of %u multiprocessors.", p->blocks,
                           card->sm_count)
            : arena_printf(arena, "The grid is %.2g waves.", p->waves);
    if (p->waves >= 10)
        filling = arena_printf(arena, "The grid is %.0f waves.", p->waves);
    return arena_printf(arena,
                        "Occupancy %.0f%%: a multiprocessor has %s for %.0f block%s. A thread has "
                        "about %.0f registers. %s",
                        100 * p->occupancy, cause, p->resident, p->resident == 1 ? "" : "s",
                        p->registers, filling);
}

static const char *explain_roofline(Arena *arena, const Prediction *p, const GpuCard *card)
{
    Roofline roof = roofline_of(p, card);
    const char *memory =
        arena_printf(arena, "%.0f of %.0f GB/s from memory", roof.bandwidth, roof.peak_bandwidth);
    if (!roof.flops)
        return arena_printf(arena, "Roofline: no floating-point arithmetic, and %s.", memory);
    const char *intensity =
        isinf(roof.intensity)
            ? "Its data stays in the caches"
            : arena_printf(arena, "That is %.3g flops a byte, and the two meet at %.3g",
                           roof.intensity, roof.peak_speed / roof.peak_bandwidth);
    return arena_printf(arena, "Roofline: %.0f of %.0f GFLOP/s with %s, and %s. %s.", roof.speed,
                        roof.peak_speed, roof.unit, memory, intensity);
}

static const char *advice_on(const Prediction *p, const GpuCard *card)
{
    Limit limit = prediction_limit(p);
    if (p->blocks < card->sm_count && limit != LIMIT_DRAM && limit != LIMIT_ATOMICS)
        return "Launch more blocks, so that every multiprocessor has work.";
    Roofline roof = roofline_of(p, card);
    bool is_near_peak = roof.speed > NEAR_PEAK * roof.peak_speed && p->tensor_flops == 0;
    if (is_near_peak && limit <= LIMIT_L1)
        return "The arithmetic is near its peak. For a matrix product, tensor cores go further.";
    if (limit == LIMIT_L1 && p->l1_read_bytes > REUSE * p->l2_read_bytes && !p->static_shared &&
        !p->dynamic_shared)
        return "The block reads the same data many times: load tiles of it into shared memory.";
    return limit_info[limit].advice;
}

/* What the counts say of the worst line: its access that wastes most. */
static const Remark *remark_on_worst(const Profile *profile, const Kernel *kernel)
{
    Remarks remarks = remarks_on(kernel, profile->arena);
    const Remark *worst = NULL;
    VEC_FOR_EACH (remark, &remarks) {
        const Line *line = remark->line;
        bool is_there = line->file == kernel->longest.file && line->number == kernel->longest.line;
        uint64_t waste = line->counts.of[remark->event].excess;
        if (is_there && waste > (worst ? worst->line->counts.of[worst->event].excess : 0))
            worst = remark;
    }
    return worst;
}

static const char *explain_line(const Profile *profile, const Kernel *kernel)
{
    Arena *arena = profile->arena;
    const Prediction *p = &kernel->longest;
    const char *advice = advice_on(p, profile->card);
    if (is_mostly_launch(p, profile->card))
        return NULL;
    if (!p->line)
        return advice;
    const char *file = profile_name(profile, p->file), *slash = strrchr(file, '/');
    const char *place = arena_printf(arena, "%s, line %u", slash ? slash + 1 : file, p->line);
    if (!p->mended_ns)
        return arena_printf(arena, "%s has %.0f%% of that limit. %s", place, 100 * p->line_share,
                            advice);
    const Remark *remark = remark_on_worst(profile, kernel);
    const char *finding = remark ? remark->finding
                          : prediction_limit(p) == LIMIT_ATOMICS
                              ? "many threads make atomics on one address"
                              : "its accesses take more passes than they need";
    return arena_printf(arena,
                        "%s: %s. %s Mended, the kernel would take about %s, a gain of %.1f times.",
                        place, finding, remark ? remark->advice : advice,
                        duration(arena, p->mended_ns), p->ns / p->mended_ns);
}

Explanation explain(const Profile *profile, const Kernel *kernel)
{
    const Prediction *p = &kernel->longest;
    if (!profile->card || p->ns <= 0)
        return (Explanation){0};
    return (Explanation){{explain_limit(profile->arena, p, profile->card),
                          explain_occupancy(profile->arena, p, profile->card),
                          explain_roofline(profile->arena, p, profile->card),
                          explain_line(profile, kernel)}};
}

static void print_figures(Printer *p, const Profile *profile)
{
    cell_text(p, 0, "Kernel");
    cell_text(p, 0, "limit");
#define AS_HEADING(name) cell_text(p, 0, #name);
    PREDICTION_FIGURES(AS_HEADING)
    end_row(p);
    VEC_FOR_EACH (kernel, &profile->kernels) {
        cell_text(p, 0, profile_name(profile, (*kernel)->name));
        cell_text(p, 0, limit_info[prediction_limit(&(*kernel)->longest)].key);
#define AS_CELL(name) cell_figure(p, 0, "%.10g", (*kernel)->longest.name);
        PREDICTION_FIGURES(AS_CELL)
        end_row(p);
    }
}

void print_explanations(Printer *p, const Profile *profile)
{
    if (p->is_csv) {
        print_figures(p, profile);
        return;
    }
    VEC_FOR_EACH (each, &profile->kernels) {
        const Kernel *kernel = *each;
        Explanation explanation = explain(profile, kernel);
        if (!explanation.parts[0])
            continue;
        putc('\n', p->out);
        print_text(p, profile_name(profile, kernel->name));
        fprintf(p->out, ": %s predicted%s\n", duration(profile->arena, kernel->longest.ns),
                kernel->launches > 1 ? ", for its longest launch" : "");
        for (size_t i = 0; i < EXPLANATION_PARTS; i++)
            if (explanation.parts[i])
                print_paragraph(p, "  ", "    ", explanation.parts[i]);
    }
}
