/* Reads files and finds sections, trusting what it reads. */
#include "harness/image.h"

#include "harness/test.h"

#include <sys/stat.h>

image image_read(const char *path)
{
    struct stat facts;
    FILE *stream = fopen(path, "rb");
    ensure(stream && fstat(fileno(stream), &facts) == 0);
    const image file = {calloc((size_t)facts.st_size + 1, 1), (size_t)facts.st_size};
    ensure(file.bytes && fread(file.bytes, 1, file.size, stream) == file.size);
    (void)fclose(stream);
    return file;
}

Elf64_Shdr *image_section(image object, const char *name)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.bytes;
    Elf64_Shdr *sections = (Elf64_Shdr *)(object.bytes + header->e_shoff);
    const char *names = (const char *)object.bytes + sections[header->e_shstrndx].sh_offset;
    size_t index = 0;
    while (strcmp(names + sections[index].sh_name, name) != 0) {
        index++;
        ensure(index < header->e_shnum);
    }
    return &sections[index];
}

void *image_contents(image object, const char *name)
{
    return object.bytes + image_section(object, name)->sh_offset;
}
