/* What Dojo's parts share. */

typedef unsigned char byte;

#define BYTE(address) (*(volatile byte *)(address))
#define WORD(address) (*(volatile unsigned *)(address))

/* Variables that an integration reads. */
#define SCORE ((byte *)0x26) /* Three bytes of decimal digits, in hundreds. */
#define CHARACTER BYTE(0x22)
#define CURSOR BYTE(0x1972)
#define TIMER BYTE(0x122) /* Two decimal digits. */
#define HEALTH BYTE(0x4B9)
#define ENEMY_HEALTH BYTE(0x4BB)
#define ROUNDS BYTE(0x196E)
#define ENEMY_ROUNDS BYTE(0x1ACA)
#define X WORD(0x30D)
#define ENEMY_X WORD(0x30F)
#define Y BYTE(0x1968)
#define ENEMY_Y BYTE(0x32F)
#define LEVEL BYTE(0x600)
#define STATE BYTE(0x601)
#define ENEMY_STATE BYTE(0x602)
#define ENEMY_MOVE BYTE(0x603)

#define FULL_HEALTH 161

/* The pad. */
#define KEY_B 0x8000
#define KEY_Y 0x4000
#define KEY_SELECT 0x2000
#define KEY_START 0x1000
#define KEY_UP 0x0800
#define KEY_DOWN 0x0400
#define KEY_LEFT 0x0200
#define KEY_RIGHT 0x0100
#define KEY_A 0x0080
#define KEY_X 0x0040
#define KEY_L 0x0020
#define KEY_R 0x0010

/* States before WIND_UP are free to act. */
enum { STAND, WALK, CROUCH, BLOCK_HIGH, BLOCK_LOW, WIND_UP, STRIKE, RECOVER, JUMP, HURT, FALLEN };
enum { HIGH_PUNCH, LOW_PUNCH, HIGH_KICK, LOW_KICK };

typedef struct {
    byte state, move, frames; /* `frames` are left in a state that ends by itself. */
    byte x, height, health, faces_left;
    signed char drift;
} Fighter;

extern Fighter player, enemy;

/* fight.c */
void start_round(void);
void fight(unsigned pad);

/* enemy.c */
typedef struct {
    byte guard;        /* Its chance, in 256, to block an attack that it is free to block. */
    byte slowness;     /* Frames added to its wind-up. */
    byte opening;      /* Frames that it is open for after a blow that fails. */
    byte counter_blow; /* Damage added when it catches the player attacking. */
} Level;

extern const Level levels[3];
extern byte countering;
void stir(unsigned pad);
void start_enemy(void);
unsigned enemy_pad(void);

/* video.c */
void start_video(void);
void clear_text(void);
void write(byte row, byte column, const char *words);
void centre(byte row, const char *words);
void draw_status(void);
unsigned next_frame(void);
