/* Plane A is the level, plane B a backdrop that scrolls more slowly, and all else is sprites. */

#include "dash.h"

#define DATA (*(volatile u16 *)0xC00000)
#define CONTROL (*(volatile u16 *)0xC00004)

enum { PLANE_A = 0xC000, PLANE_B = 0xE000, SPRITES = 0xF000, SCROLL = 0xF400, PLANE_ROW = 128 };
enum { POSE_CELLS = 96, BLOCK_CELLS = sizeof FIXED_CELLS / 32 };
enum { SCENERY_CELLS = BLOCK_CELLS + 4 * BLOCK_KINDS, SCENERY_MAP = 32 * 28 };
enum { FLIP = 0x800, SECOND_PALETTE = 0x2000, IN_FRONT = 0x8000, MAX_SPRITES = 64 };

static u16 sprites[MAX_SPRITES][4], sprite_count;
static s16 drawn_column;
static u8 level_shown;

static void set(u16 reg, u16 value) { CONTROL = 0x8000 | reg << 8 | value; }

static void write_at(u16 address, u16 stride) {
    set(15, stride);
    CONTROL = 0x4000 | (address & 0x3FFF), CONTROL = address >> 14;
}

static void send(const u16 *words, const u16 *end) {
    while (words < end) DATA = *words++;
}

void start_video(void) {
    static const u8 REGISTERS[] = {
        0x04, 0x24, PLANE_A >> 10, 0x34, PLANE_B >> 13, SPRITES >> 9, 0, 0, 0, 0,
        0xFF, 0, 0x81, SCROLL >> 10, 0, 2, 0x01, 0, 0,
    };
    for (u16 reg = 0; reg < sizeof REGISTERS; reg++) set(reg, REGISTERS[reg]);
    write_at(0, 2);
    send(FIXED_CELLS, FIXED_CELLS + sizeof FIXED_CELLS / 2);
}

/* The picture is off from here until the next frame. */
void show_look(u16 zone) {
    const u16 *look = LOOKS + LOOK_STARTS[zone], *map = look + 32;
    set(1, 0x24), set(15, 2);
    CONTROL = 0xC000, CONTROL = 0;
    send(look, map);
    write_at(BLOCK_CELLS * 32, 2);
    send(map + SCENERY_MAP, LOOKS + LOOK_STARTS[zone + 1]);
    for (u16 column = 0; column < 64; column++) {
        write_at(PLANE_B + 2 * column, PLANE_ROW);
        for (u16 row = 0; row < 28; row++)
            DATA = SECOND_PALETTE | (SCENERY_CELLS + map[(u16)((column & 31) * 28 + row)]);
    }
    write_at(PLANE_A, 2);
    for (u16 cell = 0; cell < 64 * 32; cell++) DATA = 0;
    level_shown = world.camera = 0;
}

static void draw_columns(s16 from, s16 to) {
    for (s16 column = from; column < to && column < world.columns; column++)
        for (u16 half = 0; half < 2; half++) {
            write_at(PLANE_A + 4 * (column & 31) + 2 * half, PLANE_ROW);
            for (u16 row = 0; row < ROWS; row++) {
                u16 cell = BLOCK_CELLS + 4 * world.blocks[column][row] + 2 * half;
                DATA = cell, DATA = cell + 1;
            }
        }
}

void show_level(void) {
    draw_columns(0, 21);
    drawn_column = 0, level_shown = 1;
}

static void add_sprite(s16 x, s16 y, u16 shape, u16 cell) {
    if (x <= -32 || x >= SCREEN_WIDTH || y <= -32 || y >= SCREEN_HEIGHT) return;
    u16 *sprite = sprites[sprite_count++];
    sprite[0] = y + 128, sprite[1] = shape << 8 | sprite_count;
    sprite[2] = IN_FRONT | cell, sprite[3] = x + 128;
}

void draw_text(s16 x, s16 y, const char *text) {
    for (; *text; text++, x += 8) add_sprite(x, y, 0, *text);
}

static void draw_figure(s16 x, s16 y, u16 pose, u8 facing_left) {
    add_sprite(x - world.camera - 16, y - 32, 15, (POSE_CELLS + 16 * pose) | (facing_left ? FLIP : 0));
}

void draw_world(void) {
    const Player *p = &world.player;
    u16 beat = world.clock >> 3 & 1;
    u16 pose = p->dead ? HURT : p->curled ? BALL_A + (world.clock >> 2 & 1)
        : p->crouched ? CROUCH : p->vx ? RUN_A + beat : STAND;
    draw_figure(p->x >> 16, p->y >> 16, p->safe_frames & 4 && !p->curled ? HURT : pose, p->facing_left);
    for (const Enemy *e = world.enemies; e < world.enemies + world.enemy_count; e++)
        if (e->alive) draw_figure(e->x, e->y, BEETLE_A + 2 * e->kind + beat, e->facing_left);
    for (u8 gem = 0; gem < p->gems; gem++) add_sprite(8 + 16 * gem, 8, 5, BLOCK_CELLS + 4 * GEM);
}

/* Sleeps until the beam is off the screen, and then sends what was drawn. */
void next_frame(void) {
    __asm__ volatile("stop #0x2000" ::: "memory");
    if (sprite_count) sprites[sprite_count - 1][1] &= 0xFF00;
    write_at(SPRITES, 2);
    send(sprites[0], sprites[sprite_count]);
    sprite_count = 0;
    write_at(SCROLL, 2);
    DATA = -world.camera, DATA = -(world.camera >> 2);
    if (level_shown) {
        s16 column = world.camera >> 4;
        if (column < drawn_column) draw_columns(column, column + 1);
        if (column > drawn_column) draw_columns(column + 20, column + 21);
        draw_columns(world.changed_from, world.changed_to);
        drawn_column = column, world.changed_to = 0;
    }
    set(1, 0x64);
}
