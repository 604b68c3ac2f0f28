/* Gathers all code in one section, and names its start. */
SECTIONS
{
    .text 0 : { text_start = .; *(.text .text.*) }
}
