| The vectors, the header, and what must happen before C can run.

        .section .header, "a"
        .long   0xFFC000, start
        .rept   62
        .long   ignore
        .endr
        .ascii  "SEGA GENESIS    "      | The console refuses a cartridge without this.
        .ascii  "ARENA, MIT      "
        .rept   2
        .ascii  "DASH                                            "
        .endr
        .ascii  "GM 00000000-00"
        .word   0                       | The build fills in the checksum,
        .ascii  "J               "
        .long   0, 0                    | and the last address.
        .long   0xFF0000, 0xFFFFFF
        .fill   72, 1, ' '
        .ascii  "U               "

        .text
        .globl  start
start:  move.w  #0x2700, %sr
        moveq   #15, %d0
        and.b   0xA10001, %d0
        beq.s   1f
        move.l  0x100, 0xA14000         | Later consoles lock the video chip until told this.
1:      lea     0xFF0000, %a0
        move.w  #0x3FFF, %d0
2:      clr.l   (%a0)+
        dbra    %d0, 2b
        move.b  #0x40, 0xA10009         | The pad's select line is an output.
        jmp     main

ignore: rte

        .section .note.GNU-stack, "", @progbits
