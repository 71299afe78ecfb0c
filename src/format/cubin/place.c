#include "format/cubin/place.h"

SourcePlace cubin_place(const CubinModule *cubin, uint32_t site)
{
    if (site == 0 || site >= cubin->site_count || cubin->sites[site].file >= cubin->file_count)
        return (SourcePlace){0};
    const CubinSite *found = &cubin->sites[site];
    return (SourcePlace){cubin->files[found->file], found->line, found->column};
}
