/* Dojo's screens, and the course of a match. */

#include "dojo.h"

#define FRAMES_PER_TICK 20
#define CHARACTERS 7
#define KEYS_TO_CONFIRM (KEY_A | KEY_B | KEY_X | KEY_Y)

static const char *const names[CHARACTERS] = {
    " ASH  ", "BIRCH ", "CEDAR ", "HAZEL ", "LARCH ", "ROWAN ", "WILLOW",
};
static const char *const level_names[3] = {" EASY ", "MEDIUM", " HARD "};

static unsigned held, pressed;

static void frame(void) {
    unsigned pad = next_frame();
    pressed = pad & ~held;
    held = pad;
    stir(pad);
}

static void announce(const char *words, byte frames) {
    centre(9, words);
    while (frames--) frame();
    centre(9, "            ");
}

static void title(void) {
    start_round();
    TIMER = HEALTH = ENEMY_HEALTH = ROUNDS = ENEMY_ROUNDS = 0;
    SCORE[0] = SCORE[1] = SCORE[2] = 0;
    clear_text();
    centre(5, "D O J O");
    centre(9, "PRESS START");
    do frame();
    while (!(pressed & KEY_START));
}

static void choose(void) {
    start_round();
    clear_text();
    centre(5, "LEFT OR RIGHT  FIGHTER");
    centre(7, "SELECT  OPPONENT");
    centre(9, "A  BEGIN");
    do {
        write(12, 6, names[CURSOR]);
        write(12, 20, level_names[LEVEL]);
        frame();
        if (pressed & KEY_RIGHT) CURSOR = (CURSOR + 1) % CHARACTERS;
        if (pressed & KEY_LEFT) CURSOR = (CURSOR + CHARACTERS - 1) % CHARACTERS;
        if (pressed & KEY_SELECT) LEVEL = (LEVEL + 1) % 3;
        CHARACTER = CURSOR;
    } while (!(pressed & KEYS_TO_CONFIRM));
    clear_text();
}

static void round(void) {
    byte frames = 0;
    start_round();
    TIMER = 0x99;
    draw_status();
    announce("FIGHT", 32);
    while (TIMER && player.health && enemy.health) {
        frame();
        fight(held);
        if (++frames == FRAMES_PER_TICK) {
            frames = 0;
            TIMER -= TIMER & 15 ? 1 : 7;
        }
        draw_status();
    }
    announce(player.health && enemy.health ? "TIME" : "DOWN", 24);
    ROUNDS += player.health > enemy.health;
    ENEMY_ROUNDS += enemy.health > player.health;
}

void main(void) {
    byte rounds;
    CURSOR = LEVEL = 1;
    start_video();
    for (;;) {
        title();
        choose();
        for (rounds = 0; rounds < 3 && ROUNDS < 2 && ENEMY_ROUNDS < 2; ++rounds) round();
        draw_status();
        announce(ROUNDS > ENEMY_ROUNDS ? "YOU WIN" : ROUNDS < ENEMY_ROUNDS ? "YOU LOSE" : "A TIE", 180);
    }
}
