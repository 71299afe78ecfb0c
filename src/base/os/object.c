#include "base/os/object.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { THIS_MACHINE = EM_X86_64 };
#else
enum { THIS_MACHINE = EM_AARCH64 };
#endif

static Elf64_Ehdr header_of(const void *data)
{
    Elf64_Ehdr header;
    memcpy(&header, data, sizeof header);
    return header;
}

bool object_has_magic(const void *data)
{
    return strncmp(data, ELFMAG, SELFMAG) == 0;
}

size_t object_size(const void *data)
{
    Elf64_Ehdr header = header_of(data);
    return max_u64(header.e_phoff + (size_t)header.e_phnum * header.e_phentsize,
                   header.e_shoff + (size_t)header.e_shnum * header.e_shentsize);
}

bool object_is_whole(const void *data, size_t size)
{
    return size >= sizeof(Elf64_Ehdr) && object_has_magic(data) &&
           header_of(data).e_ident[EI_CLASS] == ELFCLASS64 && object_size(data) <= size;
}

bool object_is_for_this_processor(const void *data)
{
    return header_of(data).e_machine == THIS_MACHINE;
}

const void *object_build_id(const void *start, size_t size, size_t *length)
{
    static const char owner[] = "GNU";
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) + sizeof owner <= size; at += 4) {
        Elf64_Nhdr note;
        memcpy(&note, (const char *)start + at, sizeof note);
        const char *name = (const char *)start + at + sizeof note;
        bool is_build_id = note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof owner &&
                           memcmp(name, owner, sizeof owner) == 0;
        if (is_build_id && note.n_descsz <= size - at - sizeof note - sizeof owner) {
            *length = note.n_descsz;
            return name + sizeof owner;
        }
    }
    return NULL;
}

/* The headers are used in place, so the object must be aligned, as an arena's memory is. */
static Elf64_Shdr *find_section(const char *object, const char *name)
{
    Elf64_Ehdr header = header_of(object);
    if (!header.e_shoff)
        return NULL;
    Elf64_Shdr *sections = (Elf64_Shdr *)(object + header.e_shoff);
    size_t count = header.e_shnum ? header.e_shnum : sections[0].sh_size;
    size_t names = header.e_shstrndx == SHN_XINDEX ? sections[0].sh_link : header.e_shstrndx;
    for (size_t i = 0; i < count; i++)
        if (strcmp(object + sections[names].sh_offset + sections[i].sh_name, name) == 0)
            return &sections[i];
    return NULL;
}

/* NULL unless the file is a whole object. */
static char *map_object(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    *size = (size_t)lseek(fd, 0, SEEK_END);
    char *object = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (object == MAP_FAILED)
        return NULL;
    if (object_is_whole(object, *size))
        return object;
    munmap(object, *size);
    return NULL;
}

bool object_file_has_section(const char *path, const char *name)
{
    size_t size;
    char *object = map_object(path, &size);
    if (!object)
        return false;
    bool has_it = find_section(object, name);
    munmap(object, size);
    return has_it;
}

void object_file_visit_variables(const char *path, void (*visit)(ObjectVariable, void *data),
                                 void *data)
{
    size_t size;
    char *object = map_object(path, &size);
    if (!object)
        return;
    const Elf64_Shdr *table = find_section(object, ".symtab"),
                     *names = find_section(object, ".strtab");
    for (size_t i = 0; table && names && i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol = ((const Elf64_Sym *)(object + table->sh_offset))[i];
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size &&
            symbol.st_shndx != SHN_UNDEF)
            visit((ObjectVariable){object + names->sh_offset + symbol.st_name, symbol.st_value,
                                   symbol.st_size},
                  data);
    }
    munmap(object, size);
}

void object_replace_section(Text *object, const char *name, const Text *contents, size_t alignment)
{
    Elf64_Shdr *section = find_section(object->bytes, name);
    if (!section)
        return;
    section->sh_offset = align_up(object->length, alignment);
    section->sh_size = contents->length;
    while (object->length % alignment)
        text_append(object, "", 1);
    text_append(object, contents->bytes, contents->length);
}
