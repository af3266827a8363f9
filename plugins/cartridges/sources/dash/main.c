/* The title screen, and a level's lives. */

#include "dash.h"

/* What data.json reads. The addresses are those of the contest's first game. */
#define AT(type, address) (*(volatile type *)(0xFF0000 + address))
#define X AT(s16, 0xD008)
#define Y AT(u16, 0xD00C)
#define MODE AT(u8, 0xF600)
#define SCREEN_X AT(u16, 0xF700)
#define SCREEN_X_END AT(u16, 0xF72A)
#define LEVEL_END_BONUS AT(u8, 0xF7D6)
#define ZONE AT(u8, 0xFE10)
#define ACT AT(u8, 0xFE11)
#define LIVES AT(u8, 0xFE12)
#define RINGS AT(u16, 0xFE20)
#define SCORE AT(u32, 0xFE26)

#define PAD_PORT (*(volatile u8 *)0xA10003)

enum { TITLE = 1, PLAYING, PAUSE_FRAMES = 90 };

static u8 read_half(u8 select) {
    PAD_PORT = select;
    __asm__ volatile("nop; nop");
    return ~PAD_PORT;
}

static u8 read_pad(void) {
    u8 first = read_half(0x40) & 0x3F;
    return first | (read_half(0) & 0x30) << 2;
}

static void choose_level(void) {
    show_look(ZONE);
    MODE = TITLE;
    for (u8 held = 0xFF, pressed = 0; !(pressed & START);) {
        char act[] = {'A', 'C', 'T', ' ', '1' + ACT, 0};
        draw_text(144, 48, "DASH");
        draw_text(128, 96, ZONE_NAMES[ZONE]);
        draw_text(128, 112, act);
        draw_text(116, 160, "PRESS START");
        next_frame();
        u8 pad = read_pad();
        pressed = pad & ~held, held = pad;
        if (pressed & DOWN) ZONE = ZONE == ZONES - 1 ? 0 : ZONE + 1;
        if (pressed & UP) ZONE = ZONE ? ZONE - 1 : ZONES - 1;
        if (pressed & RIGHT) ACT = ACT == ACTS - 1 ? 0 : ACT + 1;
        if (pressed & LEFT) ACT = ACT ? ACT - 1 : ACTS - 1;
    }
}

static void play_life(void) {
    const Player *p = &world.player;
    show_look(ZONE);
    begin_level(ZONE * ACTS + ACT);
    show_level();
    for (u8 pause = 0; pause < PAUSE_FRAMES;) {
        draw_world();
        if (LEVEL_END_BONUS) draw_text(124, 64, "WELL DONE");
        next_frame();
        play_frame(read_pad());
        X = p->x >> 16, Y = p->y >> 16, RINGS = p->gems, SCORE = world.points;
        SCREEN_X = world.camera, SCREEN_X_END = world.last_camera, MODE = PLAYING;
        LEVEL_END_BONUS |= at_flag();
        if (p->dead && !pause) LIVES--;
        pause += p->dead || LEVEL_END_BONUS;
    }
}

int main(void) {
    start_video();
    for (;;) {
        choose_level();
        LEVEL_END_BONUS = world.points = 0;
        for (LIVES = 3; LIVES && !LEVEL_END_BONUS;) play_life();
    }
}
