/* The picture: the hall on layer 1, text on layer 3, and two sprites for each fighter. */

#include <string.h>

#include "dojo.h"

#define TEXT_ROWS 16
#define FLOOR 76 /* The top of a standing fighter's sprite. */
#define BAR 1    /* Tiles 1 to 9 are a health bar's, from empty to full. */

/* Addresses in video memory. */
#define HALL_TILES 0x0000
#define TEXT_MAP 0x3C00
#define FONT 0x4000
#define SPRITES 0x6000

/* The order of art.py's poses. Each move has a wind-up and then a strike. */
enum { STRIDE = 1, OPEN = 5, AIRBORNE, REELING, ATTACKS };

extern const byte colours[512], font[96 * 16];
void wait_for_frame(void);

static byte text[TEXT_ROWS * 32], sprites[16], turn, loaded[2];

static void send(byte mode, byte port, byte bank, const void *source, unsigned size) {
    BYTE(0x4300) = mode;
    BYTE(0x4301) = port;
    WORD(0x4302) = (unsigned)source;
    BYTE(0x4304) = bank;
    WORD(0x4305) = size;
    BYTE(0x420B) = 1;
}

static void upload(unsigned to, byte bank, const void *source, unsigned size) {
    BYTE(0x2115) = 0x80;
    WORD(0x2116) = to;
    send(1, 0x18, bank, source, size);
}

void start_video(void) {
    unsigned at;
    for (at = 0x2101; at < 0x2134; ++at) { /* Some registers take two writes. */
        BYTE(at) = 0;
        BYTE(at) = 0;
    }
    BYTE(0x2100) = 0x80;
    upload(HALL_TILES, 1, (void *)0x8000, 0x8000); /* With its map, and the text's blank one. */
    upload(FONT, 0, font, sizeof font);
    BYTE(0x2121) = 0;
    send(0, 0x22, 0, colours, sizeof colours);
    WORD(0x2102) = 0;
    for (at = 0; at < 512; ++at) BYTE(0x2104) = 224; /* Below the screen. */
    for (at = 0; at < 32; ++at) BYTE(0x2104) = at ? 0 : 0xAA; /* The first four are large. */
    BYTE(0x2101) = 0x40 | SPRITES >> 13;
    BYTE(0x2105) = 9;
    BYTE(0x2107) = 0x38;
    BYTE(0x2109) = TEXT_MAP >> 8;
    BYTE(0x210C) = FONT >> 12;
    BYTE(0x210E) = 0xFF; /* The first line is never drawn, so start the hall one lower. */
    BYTE(0x210E) = 0xFF;
    BYTE(0x212C) = 0x15;
    BYTE(0x2100) = 15;
    BYTE(0x4200) = 0x81; /* Wake at each frame, and read the pad. */
}

void clear_text(void) {
    memset(text, 0, sizeof text);
}

void write(byte row, byte column, const char *words) {
    memcpy(text + row * 32 + column, words, strlen(words));
}

void centre(byte row, const char *words) {
    write(row, 16 - strlen(words) / 2, words);
}

static void draw_bar(byte *at, byte health) {
    byte tiles, pixels = (health + 1) / 2;
    for (tiles = 0; tiles < 10; ++tiles) {
        at[tiles] = BAR + (pixels > 8 ? 8 : pixels);
        pixels -= at[tiles] - BAR;
    }
}

static void draw_digits(byte *at, byte two) {
    at[0] = '0' + (two >> 4);
    at[1] = '0' + (two & 15);
}

void draw_status(void) {
    draw_bar(text + 66, player.health);
    draw_bar(text + 84, enemy.health);
    draw_digits(text + 79, TIMER);
    draw_digits(text + 34, SCORE[1]);
    draw_digits(text + 36, SCORE[0]);
    draw_digits(text + 38, 0);
    text[77] = '0' + ROUNDS;
    text[82] = '0' + ENEMY_ROUNDS;
}

static byte pose(const Fighter *f) {
    switch (f->state) {
    case WALK: return f->x & 8 ? STRIDE : STAND;
    case WIND_UP: return ATTACKS + 2 * f->move;
    case STRIKE: return ATTACKS + 2 * f->move + 1;
    case RECOVER: return OPEN;
    case JUMP: return AIRBORNE;
    case HURT:
    case FALLEN: return REELING;
    default: return f->state;
    }
}

static void place(byte *at, const Fighter *f, byte look) {
    at[0] = at[4] = f->x - (f->faces_left ? 42 : 22);
    at[1] = FLOOR - f->height;
    at[5] = at[1] + 64;
    at[2] = look & 0x80;
    at[6] = at[2] + 8;
    at[3] = at[7] = 0x20 | (look & 7) << 1 | (f->faces_left ? 0x40 : 0);
}

/* Shows the state as it is now, and returns the pad. */
unsigned next_frame(void) {
    /* There is time between two frames to send one pose, so the fighters take turns. */
    byte shown = pose(turn ? &enemy : &player);
    place(sprites, &player, CHARACTER);
    place(sprites + 8, &enemy, 0x87);
    wait_for_frame();
    if (loaded[turn] != shown + 1)
        upload(SPRITES + (turn << 11), 2 + shown / 8, (void *)(0x8000 | shown << 12), 4096);
    loaded[turn] = shown + 1;
    BYTE(0x2115) = 0;
    WORD(0x2116) = TEXT_MAP;
    send(0, 0x18, 0, text, sizeof text);
    WORD(0x2102) = 0;
    send(0, 0x04, 0, sprites, sizeof sprites);
    turn ^= 1;
    return WORD(0x4218);
}
