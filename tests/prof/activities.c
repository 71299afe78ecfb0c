#include "tools/prof/trace/activities.h"
#include "base/random.h"
#include "support/test.h"

typedef struct Tour {
    uint64_t count, misplaced;
} Tour;

static void expect_next(void *state, const Activity *activity)
{
    Tour *tour = state;
    tour->misplaced += activity->start != tour->count++;
}

TEST(any_number_come_back_in_order)
{
    static const uint64_t counts[] = {0, 1, 65, 65536, 65537, 3 * 65536, 300001};
    for (size_t i = 0; i < ARRAY_LEN(counts); i++) {
        Activities list = {0};
        test_context(t, "%d of them", (int)counts[i]);
        for (uint64_t n = 0; n < counts[i]; n++)
            activities_add(&list, &(Activity){.start = shuffled_index(n, counts[i], i)});
        for (int pass = 0; pass < 2; pass++) {
            Tour tour = {0};
            activities_visit(&list, expect_next, &tour);
            CHECK_EQ(tour.count, counts[i]);
            CHECK_EQ(tour.misplaced, 0);
        }
        CHECK(list.latest_capacity <= 65536 && !list.error);
        activities_free(&list);
    }
}
