/* Dash: run, jump and roll to the flag. */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef short s16;
typedef int s32;

#include "data.h" /* Made by the build, from art.py and levels.txt. */

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, B = 16, C = 32, A = 64, START = 128 };
enum { JUMP = A | B | C };
enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 224, MAX_ENEMIES = 32 };

/* x is the player's middle, and y its feet. Speeds are in 256ths of a pixel, but positions are in
   65,536ths: gcc would read the middle of a long as a word, from an odd address, which can't be. */
typedef struct {
    s32 x, y;
    s16 vx, vy;
    u8 grounded, curled, crouched, winding, rising, facing_left, dead, gems, safe_frames;
} Player;

typedef struct {
    s16 home, x, y;
    u8 kind, alive, facing_left;
} Enemy;

typedef struct {
    Player player;
    Enemy enemies[MAX_ENEMIES];
    s16 enemy_count, columns, camera, last_camera, changed_from, changed_to;
    u16 clock, points;
    u8 pad;
    u8 blocks[MAX_COLUMNS][16];
} World;

extern World world;

void begin_level(u16 number);
void play_frame(u8 pad);
u8 at_flag(void);

void start_video(void);
void show_look(u16 zone);
void show_level(void);
void draw_world(void);
void draw_text(s16 x, s16 y, const char *text);
void next_frame(void);
