/* ccache judges whether a source has changed by the output of -E, which shows one pass. It would
 * miss a change that only the host, or another architecture, sees. So under ccache that output ends
 * with a digest of each other pass, and a line marker for each file that the pass read. */
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "compiler/driver/stages.h"

typedef struct {
    Product shown;
    Products others;
} Summary;

/* ccache sets this for what it runs, lest it be run again. */
bool ccache_is_asking(void)
{
    return getenv("CCACHE_DISABLE") != NULL;
}

static void summarise_pass(Text *summary, const char *text)
{
    Hasher hasher = hasher_start();
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        /* ccache may rewrite the paths in markers, so they stay out of the digest. */
        if (starts_with(line, "# 1 \""))
            text_printf(summary, "# 1 \"%.*s\"\n", (int)strcspn(line + 5, "\"\n"), line + 5);
        else
            hasher_add(&hasher, line, starts_with(line, "# ") ? strcspn(line, "\"\n") : length);
        line += length;
    }
    char hex[DIGEST_HEX_SIZE];
    Digest digest = hasher_finish(&hasher);
    digest_to_hex(&digest, hex);
    text_printf(summary, "#pragma heddle other_pass %s\n", hex);
}

static bool summarise(Build *build, Step *step)
{
    const Summary *summary = step->context;
    Text shown, other;
    if (!build_read(build, summary->shown.path, &shown))
        return false;
    VEC_FOR_EACH (pass, &summary->others) {
        if (!build_read(build, pass->path, &other))
            return false;
        summarise_pass(&shown, text_string(&other));
    }
    return build_write(build, summary->shown.path, shown.bytes, shown.length);
}

Product ccache_plan_summary(Build *build, Product shown, Products others)
{
    Step *step = plan_add(build, shown.step);
    VEC_FOR_EACH (pass, &others)
        plan_need(build, step, pass->step);
    step->summary = "summarise the other passes for ccache";
    step->prepare = summarise;
    step->context = arena_copy(build->arena, &(Summary){shown, others}, sizeof(Summary));
    return (Product){shown.path, step};
}
