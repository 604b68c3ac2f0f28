/* roost dump: links the files only to look at them, and lists the result through Capstone. */
#include "arch/arch.h"
#include "commands.h"
#include "inspection.h"
#include "report.h"

#include <stdlib.h>

typedef struct disassembler {
    csh capstone;
    cs_insn *instruction;
} disassembler;

static disassembler open_disassembler(void)
{
    disassembler opened = {0};
    cs_err error = arch_open_capstone(&opened.capstone);
    if (error != CS_ERR_OK) {
        report_error("cannot start Capstone: %s", cs_strerror(error));
    }
    opened.instruction = cs_malloc(opened.capstone);
    if (opened.instruction == NULL) {
        report_error("out of memory");
    }
    return opened;
}

static void close_disassembler(disassembler *opened)
{
    cs_free(opened->instruction, 1);
    cs_close(&opened->capstone);
}

static size_t disassemble(void *user, const uint8_t *bytes, size_t size, uintptr_t address,
                          char *text, size_t text_size)
{
    const disassembler *opened = user;
    cs_insn *instruction = opened->instruction;
    uint64_t next = address;
    if (!cs_disasm_iter(opened->capstone, &bytes, &size, &next, instruction)) {
        return 0;
    }
    snprintf(text, text_size, "%s%s%s", instruction->mnemonic,
             instruction->op_str[0] != '\0' ? " " : "", instruction->op_str);
    return instruction->size;
}

static void list_linked(roost_elf_linker *linker)
{
    disassembler opened = open_disassembler();
    report_unless_ok(
        roost_elf_dump(linker, ROOST_OPTIONS(roost_dump_options, .stream = stdout,
                                             .disassembler = disassemble, .user = &opened)));
    report_unless_written();
    close_disassembler(&opened);
}

int command_dump(const command_line *line)
{
    inspection linked = inspection_open(line, WITHOUT_DWARF);
    if (line->safepoints) {
        report_unless_ok(roost_elf_dump_safepoints(linked.linker, stdout));
    } else {
        list_linked(linked.linker);
    }
    inspection_close(&linked);
    return EXIT_SUCCESS;
}
