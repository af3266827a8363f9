; Power-on, the cartridge's header, and the pictures. The CPU stays in 6502 mode, for cc65's C.
        .p816
        .smart -
        .importzp sp
        .import _main
        .export _wait_for_frame, _colours, _font
        .export __STARTUP__: absolute = 1       ; In place of the C library's own start-up.

        .code
reset:  sei
        cld
        ldx #$FF
        txs
        stz $4200               ; No interrupts yet.
        stz $2181               ; Clear the first 8 KB of RAM through its port.
        stz $2182
        stz $2183
        ldy #32
        ldx #0
clear:  stz $2180
        inx
        bne clear
        dey
        bne clear
        stz sp                  ; C's stack grows down from $1800.
        lda #$18
        sta sp+1
        jmp _main

_wait_for_frame:
        wai
        rts

ignore: rti

        .rodata
_colours: .incbin "colours.bin"
_font:    .incbin "font.bin"

        .segment "ART"
        .incbin "hall.bin"      ; Bank 1.
        .incbin "poses.bin"     ; Banks 2 and 3.

        .segment "HEADER"
        .byte "DOJO                 "
        .byte $20, 0, 7, 0, 1, 0, 0     ; LoROM, no extras, 128 KB, 60 Hz.
        .word $FFFF, 0                  ; The checksum, which build.py fills in.
        .res 26
        .addr ignore, reset, ignore
