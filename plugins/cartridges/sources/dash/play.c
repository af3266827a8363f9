/* The rules. Nothing here touches the hardware. */

#include "dash.h"

enum { TOP_SPEED = 0x400, MAX_SPEED = 0x700, LAUNCH_SPEED = 0x500, LEAST_ROLL = 0x100 };
enum { PUSH = 0x18, AIR_PUSH = 0x30, BRAKE = 0x60, FRICTION = 0x18, ROLL_FRICTION = 0x08 };
enum { GRAVITY = 0x50, MAX_FALL = 0x800, SLOPE_PULL = 0x0C };
enum { LEAP = 0x680, SHORT_LEAP = 0x380, SPRING_LEAP = 0xA00, BOUNCE = 0x400 };
enum { TALL = 28, SHORT = 14, HALF_WIDTH = 6, STEP_UP = 8, STEP_DOWN = 6 }; /* In pixels. */
enum { START_X = 64, CAMERA_LEAD = 112 };

World world;
static Player *const p = &world.player;

static s16 size(s16 value) { return value < 0 ? -value : value; }
static s16 clamp(s16 value, s16 low, s16 high) { return value < low ? low : value > high ? high : value; }
static s16 height(void) { return p->curled || p->crouched ? SHORT : TALL; }

/* Above the screen, the top row goes on for ever. Below it there is nothing. */
static u8 *block_at(s16 x, s16 y) { return &world.blocks[x >> 4][clamp(y >> 4, 0, ROWS)]; }
static u8 solid(s16 x, s16 y) { return (y & 15) >= SURFACES[*block_at(x, y) << 4 | (x & 15)]; }
static u8 solid_across(s16 x, s16 y) { return solid(x - HALF_WIDTH + 1, y) || solid(x + HALF_WIDTH - 1, y); }
static u8 under_roof(void) { return solid_across(p->x >> 16, (p->y >> 16) - TALL); }

void begin_level(u16 number) {
    const u16 *layout = LAYOUTS + LAYOUT_STARTS[number];
    const u16 *listed = ENEMIES + ENEMY_STARTS[number];
    world.columns = LAYOUT_STARTS[number + 1] - LAYOUT_STARTS[number];
    for (s16 column = 0; column < world.columns; column++)
        for (s16 row = 0; row < ROWS; row++)
            world.blocks[column][row] = COLUMNS[(u16)(layout[column] * ROWS + row)];
    for (world.enemy_count = 0; listed < ENEMIES + ENEMY_STARTS[number + 1]; listed += 3) {
        Enemy *enemy = &world.enemies[world.enemy_count++];
        enemy->home = enemy->x = listed[0], enemy->y = listed[1];
        enemy->kind = listed[2], enemy->alive = 1;
    }
    for (volatile u8 *byte = (u8 *)p; byte < (u8 *)(p + 1); byte++) *byte = 0;
    p->x = START_X << 16, p->grounded = 1;
    while (!solid(START_X, p->y >> 16)) p->y += 16 << 16;
    world.clock = world.camera = world.changed_to = 0;
    world.last_camera = (world.columns << 4) - SCREEN_WIDTH;
}

u8 at_flag(void) { return p->x >> 20 >= world.columns - RUN_OUT; }

static void slow_by(s16 amount) { p->vx -= clamp(p->vx, -amount, amount); }

static void push(s16 way, s16 amount) {
    s16 along = way * p->vx;
    if (along < TOP_SPEED) p->vx = way * clamp(along + amount, -MAX_SPEED, TOP_SPEED);
}

static void take_off(s16 speed) { p->vy = -speed, p->grounded = p->crouched = p->winding = 0; }

static void steer_on_ground(u8 pad, u8 jumped, s16 way) {
    s16 facing = p->facing_left ? -1 : 1;
    u8 underfoot = *block_at(p->x >> 16, (p->y >> 16) + 4);
    s16 pull = p->curled ? 3 * SLOPE_PULL : p->vx ? SLOPE_PULL : 0;
    if (underfoot == RISE_LOW || underfoot == RISE_HIGH) p->vx -= pull;
    if (underfoot == FALL_HIGH || underfoot == FALL_LOW) p->vx += pull;

    if (p->winding) { /* Jumping from a crouch winds up a roll, which letting go of DOWN launches. */
        if (!(pad & DOWN)) p->winding = 0, p->vx = facing * LAUNCH_SPEED;
    } else if (jumped && pad & DOWN && size(p->vx) < LEAST_ROLL) {
        p->winding = p->curled = 1, p->crouched = p->vx = 0;
    } else if (jumped && !under_roof()) {
        take_off(LEAP), p->curled = p->rising = 1;
    } else if (p->curled) {
        slow_by(way * p->vx < 0 ? BRAKE / 2 : ROLL_FRICTION);
        if (size(p->vx) < LEAST_ROLL && under_roof()) p->vx = facing * 2 * LEAST_ROLL;
        p->curled = size(p->vx) >= LEAST_ROLL / 2;
    } else if (pad & DOWN) {
        p->curled = size(p->vx) >= LEAST_ROLL, p->crouched = !p->curled;
        slow_by(FRICTION);
    } else {
        p->crouched = 0;
        if (way) push(way, way * p->vx < 0 ? BRAKE : PUSH);
        else slow_by(FRICTION);
    }
}

static void steer(u8 pad) {
    u8 jumped = pad & ~world.pad & JUMP;
    s16 way = !!(pad & RIGHT) - !!(pad & LEFT);
    world.pad = pad;
    if (way && !(p->curled && p->grounded)) p->facing_left = way < 0;
    if (p->grounded) {
        steer_on_ground(pad, jumped, way);
    } else {
        if (way) push(way, AIR_PUSH);
        if (p->rising && !(pad & JUMP) && p->vy < -SHORT_LEAP) p->vy = -SHORT_LEAP;
        p->vy = clamp(p->vy + GRAVITY, -SPRING_LEAP, MAX_FALL);
    }
    p->vx = clamp(p->vx, -MAX_SPEED, MAX_SPEED);
}

static void move_sideways(void) {
    s16 way = p->vx < 0 ? -1 : 1, y = p->y >> 16, head = y - height();
    s16 x = (p->x + p->vx * 256) >> 16, from = p->x >> 16;
    p->x += p->vx * 256;
    while (x != from) {
        s16 side = x + way * HALF_WIDTH;
        u8 inside = side > 0 && side >> 4 < world.columns;
        if (inside && !solid(side, y - STEP_UP - 1) && !solid(side, head)) break;
        x -= way, p->x = x << 16, p->vx = 0;
    }
}

static void move_vertically(u8 pad) {
    p->y += p->vy * 256;
    s16 x = p->x >> 16, y = p->y >> 16;
    while (solid_across(x, y - 1)) y--, p->y = y << 16;
    if (p->vy < 0) {
        while (solid_across(x, y - height())) y++, p->y = y << 16, p->vy = 0;
        return;
    }
    s16 reach = p->grounded ? STEP_DOWN : 0, drop = 0;
    while (drop <= reach && !solid_across(x, y + drop)) drop++;
    if (drop > reach) {
        p->grounded = p->crouched = p->winding = 0;
        return;
    }
    p->y = (y + drop) << 16, p->vy = 0;
    if (!p->grounded) p->curled = under_roof() || (pad & DOWN && size(p->vx) >= LEAST_ROLL);
    p->grounded = 1, p->rising = 0;
}

static void die(void) { p->dead = 1, p->curled = 0, p->vy = -LEAP; }

/* Gems are lost in place of a life. */
static void hurt(void) {
    if (p->safe_frames) return;
    if (!p->gems) return die();
    p->gems = p->rising = 0, p->safe_frames = 90, p->vx = p->vx < 0 ? BOUNCE / 2 : -BOUNCE / 2;
    take_off(BOUNCE);
}

static void touch(s16 x, s16 y) {
    u8 *block = block_at(x, y);
    if (*block == SPIKES || *block == THORNS) hurt();
    if (*block == SPRING && p->vy >= 0) {
        take_off(SPRING_LEAP), p->curled = p->rising = 0;
        if (p->vx < 0) p->vx >>= 1;
    }
    if (*block != GEM && *block != SWITCH) return;
    world.changed_from = (x >> 4) - 4, world.changed_to = (x >> 4) + 1;
    if (*block == GEM) {
        *block = AIR, p->gems++, world.points += 10;
    } else {
        *block = PRESSED_SWITCH, *block_at(x - 48, y) = *block_at(x - 64, y) = SPRING;
    }
}

static void meet_enemies(s16 x, s16 y) {
    for (Enemy *enemy = world.enemies; enemy < world.enemies + world.enemy_count; enemy++) {
        if (!enemy->alive || size(enemy->home - x) > SCREEN_WIDTH) continue;
        s16 phase = ((world.clock + enemy->home) & 255) - 128;
        enemy->x = enemy->home + (size(phase) >> 1) - 32, enemy->facing_left = phase < 0;
        if (size(enemy->x - x) >= 16 || y <= enemy->y - 18 || y - height() >= enemy->y) continue;
        if (enemy->kind == BEETLE && p->curled) {
            enemy->alive = 0, world.points += 100;
            if (p->vy > 0) p->vy = -BOUNCE;
        } else {
            hurt();
        }
    }
}

void play_frame(u8 pad) {
    world.clock++;
    if (p->dead) {
        p->vy += GRAVITY, p->y += p->vy * 256;
        return;
    }
    if (p->safe_frames) p->safe_frames--;
    steer(pad);
    move_sideways();
    move_vertically(pad);
    s16 x = p->x >> 16, y = p->y >> 16;
    touch(x, y - 4);
    touch(x, y - height() + 1);
    meet_enemies(x, y);
    if (y > SCREEN_HEIGHT + 8) die();
    world.camera = clamp(x - CAMERA_LEAD, 0, world.last_camera);
}
