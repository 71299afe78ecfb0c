/* Each ELF object calls other libraries through the slots of its global offset table. Its
 * relocations say which slot is for which name. */
#include "base/os/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#endif

typedef struct Walk {
    const Replacement *replacements;
    size_t count;
    const struct link_map *own;
    unsigned long long loads; /* how many objects the process had ever loaded */
    bool is_complete;
} Walk;

typedef struct Object {
    uintptr_t bias;
    const Elf64_Dyn *dynamic;
    uintptr_t sealed_start, sealed_end; /* the pages that became read-only after relocation */
} Object;

static _Atomic unsigned long long loads_seen;

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

static Object read_headers(const struct dl_phdr_info *info)
{
    Object object = {.bias = info->dlpi_addr};
    for (const Elf64_Phdr *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum; at++) {
        uintptr_t start = object.bias + at->p_vaddr;
        if (at->p_type == PT_DYNAMIC)
            object.dynamic = (const Elf64_Dyn *)start;
        if (at->p_type == PT_GNU_RELRO) {
            object.sealed_start = page_of(start);
            object.sealed_end = page_of(start + at->p_memsz);
        }
    }
    return object;
}

static uint64_t dynamic_value(const Object *object, Elf64_Sxword tag)
{
    const Elf64_Dyn *entry = object->dynamic;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader adds the bias to these entries only if they are writable. */
static const void *dynamic_address(const Object *object, Elf64_Sxword tag)
{
    uint64_t value = dynamic_value(object, tag);
    return (const void *)(value < object->bias ? object->bias + value : value);
}

static void fill_slot(const Object *object, uintptr_t slot, void (*function)(void))
{
    bool is_sealed = slot >= object->sealed_start && slot < object->sealed_end;
    if (is_sealed && mprotect((void *)page_of(slot), 1, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n((uintptr_t *)slot, (uintptr_t)function, __ATOMIC_RELEASE);
    if (is_sealed)
        mprotect((void *)page_of(slot), 1, PROT_READ);
}

static void replace_in_table(const Walk *walk, const Object *object, Elf64_Sxword table_tag,
                             Elf64_Sxword size_tag)
{
    const Elf64_Sym *symbols = dynamic_address(object, DT_SYMTAB);
    const char *names = dynamic_address(object, DT_STRTAB);
    const Elf64_Rela *table = dynamic_address(object, table_tag);
    for (size_t i = 0, count = dynamic_value(object, size_tag) / sizeof *table; i < count; i++) {
        uint64_t type = ELF64_R_TYPE(table[i].r_info);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if ((type != CALL_SLOT && type != ADDRESS_SLOT) || symbol->st_shndx != SHN_UNDEF)
            continue;
        for (size_t j = 0; j < walk->count; j++)
            if (strcmp(names + symbol->st_name, walk->replacements[j].name) == 0)
                fill_slot(object, object->bias + table[i].r_offset, walk->replacements[j].function);
    }
}

/* NULL until the loader has finished relocating it, which another thread may be doing now. */
static const struct link_map *relocated_object_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

/* The loader holds a lock meanwhile, so the object stays, and walks do not overlap. */
static int replace_in_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Walk *walk = data;
    walk->loads = info->dlpi_adds;
    if (walk->loads == loads_seen)
        return 1;
    Object object = read_headers(info);
    if (!object.dynamic)
        return 0;
    const struct link_map *identity = relocated_object_at(object.dynamic);
    walk->is_complete &= identity != NULL;
    if (identity && identity != walk->own) {
        replace_in_table(walk, &object, DT_JMPREL, DT_PLTRELSZ);
        replace_in_table(walk, &object, DT_RELA, DT_RELASZ);
    }
    return 0;
}

void imports_replace(const Replacement *replacements, size_t count)
{
    Walk walk = {replacements, count, relocated_object_at(replacements), .is_complete = true};
    dl_iterate_phdr(replace_in_object, &walk);
    if (walk.is_complete)
        loads_seen = walk.loads;
}
