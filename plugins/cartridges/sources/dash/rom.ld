OUTPUT_FORMAT(binary)
ENTRY(start)
SECTIONS {
    .text 0 : { *(.header) *(.text*) *(.rodata*) }
    .bss 0xFF0000 (NOLOAD) : { *(.bss*) *(COMMON) }
    /DISCARD/ : { *(*) }
}
