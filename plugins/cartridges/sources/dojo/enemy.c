/* The opponent. It closes in, waits and attacks; it blocks careless attacks and hits back. */

#include "dojo.h"

#define RANGE 44
#define DANGER 60

const Level levels[3] = {
    {150, 14, 40, 6}, /* Easy */
    {230, 8, 30, 12}, /* Medium */
    {248, 2, 20, 18}, /* Hard */
};

static const unsigned attacks[4] = {KEY_Y, KEY_B, KEY_X, KEY_A};

byte countering;
static unsigned noise;
static byte patience, retreat, noticed, guarding;

static byte roll(void) {
    noise ^= noise << 7;
    noise ^= noise >> 9;
    noise ^= noise << 8;
    return noise >> 4;
}

/* Chance comes from when things happen, and from what the player presses. */
void stir(unsigned pad) {
    noise += pad + 1;
    roll();
}

void start_enemy(void) {
    patience = 20;
    retreat = noticed = guarding = countering = 0;
}

unsigned enemy_pad(void) {
    byte left = player.x < enemy.x;
    byte gap = left ? enemy.x - player.x : player.x - enemy.x;
    byte threatened = player.state == WIND_UP || player.state == STRIKE;

    if (!threatened) noticed = 0;
    if (enemy.state >= WIND_UP) {
        guarding = 0;
        return 0;
    }
    countering = 0;
    if (threatened && !noticed && gap <= DANGER) {
        noticed = 1;
        guarding = roll() < levels[LEVEL].guard;
    }
    if (guarding && threatened) return player.move & 1 ? KEY_R | KEY_DOWN : KEY_R;
    if (guarding && player.state == RECOVER) {
        if (gap > 54) return left ? KEY_LEFT : KEY_RIGHT;
        countering = 1;
        return attacks[2 + (roll() & 1)];
    }
    guarding = 0;

    if (retreat) {
        --retreat;
        return left ? KEY_RIGHT : KEY_LEFT;
    }
    if (gap > RANGE) return left ? KEY_LEFT : KEY_RIGHT;
    if (patience) {
        --patience;
        return 0;
    }
    patience = 8 + (roll() & 31);
    if (roll() < 40) {
        retreat = 8 + (roll() & 15);
        return roll() < 80 ? KEY_UP | (left ? KEY_RIGHT : KEY_LEFT) : 0;
    }
    return attacks[roll() & 3];
}
