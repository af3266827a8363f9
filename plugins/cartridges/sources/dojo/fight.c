/* The rules of a fight. Both fighters obey them, each through a pad. */

#include "dojo.h"

#define LEFT_WALL 44
#define RIGHT_WALL 212
#define BODY_WIDTH 28
#define JUMP_FRAMES 36
#define STRIKE_FRAMES 4
#define HURT_FRAMES 14
#define COUNTER_WIND_UP 5

typedef struct {
    unsigned key;
    byte wind_up, recovery, reach, damage;
} Move;

static const Move moves[4] = {
    {KEY_Y, 8, 14, 48, 12},
    {KEY_B, 8, 14, 48, 10},
    {KEY_X, 16, 20, 54, 18},
    {KEY_A, 16, 20, 54, 16},
};

Fighter player, enemy;

static byte distance(void) {
    return player.x > enemy.x ? player.x - enemy.x : enemy.x - player.x;
}

static void shift(Fighter *f, int by) {
    int x = f->x + by;
    f->x = x < LEFT_WALL ? LEFT_WALL : x > RIGHT_WALL ? RIGHT_WALL : x;
}

static void enter(Fighter *f, byte state, byte frames) {
    f->state = state;
    f->frames = frames;
}

static void add_points(byte hundreds) {
    byte place;
    while (hundreds--) {
        for (place = 0; place < 3 && SCORE[place] == 0x99; ++place) SCORE[place] = 0;
        SCORE[place] += (SCORE[place] & 15) == 9 ? 7 : 1;
    }
}

static void obey(Fighter *f, unsigned pad) {
    byte move, frames;
    f->drift = pad & KEY_LEFT ? -2 : pad & KEY_RIGHT ? 2 : 0;
    if (pad & (KEY_L | KEY_R)) {
        f->state = pad & KEY_DOWN ? BLOCK_LOW : BLOCK_HIGH;
        return;
    }
    for (move = 0; move < 4; ++move) {
        if (pad & moves[move].key) {
            frames = moves[move].wind_up;
            if (f == &enemy) frames = countering ? COUNTER_WIND_UP : frames + levels[LEVEL].slowness;
            f->move = move;
            enter(f, WIND_UP, frames);
            return;
        }
    }
    if (pad & KEY_UP) {
        enter(f, JUMP, JUMP_FRAMES);
    } else if (pad & KEY_DOWN) {
        f->state = CROUCH;
    } else {
        f->state = f->drift ? WALK : STAND;
        shift(f, f->drift);
    }
}

/* Low attacks are blocked low or jumped. High ones are blocked high, and a punch can be ducked. */
static byte lands(const Fighter *f, const Fighter *target) {
    byte low = target->state == CROUCH || target->state == BLOCK_LOW;
    if (distance() > moves[f->move].reach || f->faces_left != (target->x < f->x)) return 0;
    if (f->move == LOW_PUNCH || f->move == LOW_KICK)
        return target->state != BLOCK_LOW && target->height < 12;
    return target->state != BLOCK_HIGH && !(low && f->move == HIGH_PUNCH);
}

static void strike(Fighter *f, Fighter *target) {
    byte damage = moves[f->move].damage;
    byte attacking = target->state >= WIND_UP && target->state <= RECOVER;
    enter(f, STRIKE, STRIKE_FRAMES);
    f->drift = lands(f, target); /* Kept until the strike ends. */
    if (!f->drift) return;
    if (f == &enemy && attacking) damage += levels[LEVEL].counter_blow;
    if (damage > target->health) damage = target->health;
    target->health -= damage;
    if (f == &player) add_points(damage);
    if (!target->health) {
        enter(target, FALLEN, 0);
        target->height = 0;
    } else if (target == &player || target->state != WIND_UP) {
        /* The enemy doesn't flinch from its wind-up, so trading blows with it is careless too. */
        enter(target, HURT, HURT_FRAMES);
        target->drift = f->faces_left ? -1 : 1;
    }
}

static void advance(Fighter *f, Fighter *other, unsigned pad) {
    if (f->state < WIND_UP) {
        f->faces_left = other->x < f->x;
        obey(f, pad);
        return;
    }
    if (f->state == FALLEN) return;
    --f->frames;
    if (f->state == JUMP) f->height = f->frames * (JUMP_FRAMES - f->frames) >> 3;
    if (f->state == HURT) f->height = f->height > 4 ? f->height - 4 : 0;
    if (f->state == JUMP || f->state == HURT) shift(f, f->drift);
    if (f->frames) return;
    if (f->state == WIND_UP) {
        strike(f, other);
    } else if (f->state == STRIKE && f == &player) {
        enter(f, RECOVER, moves[f->move].recovery);
    } else if (f->state == STRIKE && !f->drift) {
        enter(f, RECOVER, levels[LEVEL].opening);
    } else {
        f->state = STAND;
    }
}

static void publish(void) {
    HEALTH = player.health;
    ENEMY_HEALTH = enemy.health;
    X = player.x + 252;
    ENEMY_X = enemy.x + 252;
    Y = 144 - player.height;
    ENEMY_Y = 144 - enemy.height;
    STATE = player.state;
    ENEMY_STATE = enemy.state;
    ENEMY_MOVE = enemy.move;
}

void start_round(void) {
    player.state = enemy.state = STAND;
    player.height = enemy.height = player.faces_left = 0;
    player.health = enemy.health = FULL_HEALTH;
    player.x = 72;
    enemy.x = 184;
    enemy.faces_left = 1;
    start_enemy();
    publish();
}

void fight(unsigned pad) {
    advance(&player, &enemy, pad);
    advance(&enemy, &player, enemy_pad());
    if (distance() < BODY_WIDTH && player.height < 20 && enemy.height < 20) {
        signed char apart = player.x < enemy.x || enemy.x == RIGHT_WALL ? 2 : -2;
        shift(&player, -apart);
        shift(&enemy, apart);
    }
    publish();
}
