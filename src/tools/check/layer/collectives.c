#include "tools/check/layer/collectives.h"

#include "tools/check/layer/finding.h"

const char *collectives_place(void)
{
    return place_of_call()->frames;
}

void collectives_report_mismatch(const char *deed, const char *place, const char *other_deed,
                                 const char *other_place)
{
    Topic topic = {CHECK_COLLECTIVE_MISMATCH, .place = place_on_host(place_of_frames(place)),
                   .rival = place_on_host(place_of_frames(other_place)),
                   .order = finding_next_order()};
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "%s", deed);
    finding_rival(&draft, "but %s", other_deed);
    finding_end(&draft,
                "every rank must call the same collectives in the same order, with the same "
                "count, type, operator and root");
}
