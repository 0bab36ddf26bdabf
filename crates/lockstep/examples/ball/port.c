/* A whole port in C: a ball that the pad rolls along a floor and throws into the air.
 *
 *     cc -o port port.c
 *     playpen compare --original ball.exe --profile ball.toml --port ./port roll.toml
 *
 * The first half is the game. The second speaks the line protocol, and serves any game whose state
 * is one struct: change the table of fields and the actions. */

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RIGHT = 1 << 5, LEFT = 1 << 7, CROSS = 1 << 14 };

typedef struct {
    int32_t x, y, vy, ticks;
} Game;

static void step(Game *game, int buttons, int dt) {
    if (buttons & RIGHT) game->x += 3;
    if (buttons & LEFT) game->x -= 3;
    if ((buttons & CROSS) && game->y == 0) game->vy = 8;
    game->y += game->vy;
    game->vy = game->y > 0 ? game->vy - 1 : 0;
    game->ticks += dt;
}

static Game game, slots[16];

static const struct {
    const char *name;
    int32_t *value;
} FIELDS[] = {{"x", &game.x}, {"y", &game.y}, {"vy", &game.vy}, {"ticks", &game.ticks}};

static char *word(void) { return strtok(NULL, " =\r\n"); }

static long number(void) {
    const char *text = word();
    return text ? strtol(text, NULL, 10) : 0;
}

/* The field of this name. If there is none, it replies with the error. */
static int32_t *field(const char *name) {
    for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS; i++)
        if (!strcmp(name, FIELDS[i].name)) return FIELDS[i].value;
    printf("error there is no field `%s`\n", name);
    return NULL;
}

static void get(void) {
    static char reply[1 << 16];
    size_t length = 0;
    reply[0] = 0;
    for (const char *name; (name = word()) && length < sizeof reply - 16;) {
        const int32_t *value = field(name);
        if (!value) return;
        length += (size_t)snprintf(reply + length, 16, " %ld", (long)*value);
    }
    printf("ok%s\n", reply);
}

static void set(void) {
    for (const char *name; (name = word());) {
        int32_t *value = field(name);
        if (!value) return;
        *value = (int32_t)number();
    }
    puts("ok");
}

static void answer(const char *request) {
    if (!strcmp(request, "hello")) {
        puts("ok 1");
    } else if (!strcmp(request, "reset")) {
        game = (Game){0};
        for (const char *name; (name = word());) {
            long value = number();
            if (!strcmp(name, "start")) game.x = (int32_t)value;
        }
        puts("ok");
    } else if (!strcmp(request, "step")) {
        int buttons = (int)number();
        for (int axis = 0; axis < 4; axis++) number(); /* the sticks */
        step(&game, buttons, (int)number());
        puts("ok");
    } else if (!strcmp(request, "get")) {
        get();
    } else if (!strcmp(request, "set")) {
        set();
    } else if (!strcmp(request, "call")) {
        const char *action = word();
        if (action && !strcmp(action, "put")) {
            game.x = (int32_t)number();
            puts("ok");
        } else {
            puts("error the only action is `put`");
        }
    } else if (!strcmp(request, "save")) {
        slots[number() & 15] = game;
        puts("ok");
    } else if (!strcmp(request, "restore")) {
        game = slots[number() & 15];
        puts("ok");
    } else {
        puts("unsupported");
    }
}

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *request = strtok(line, " \r\n");
        if (request) answer(request);
        fflush(stdout);
    }
    return 0;
}
