// A hero hops, runs up a ramp, takes a coin and shoves a pile of crates. Then it all happens again.
#include <inttypes.h>
#include <jostle.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 48, ROWS = 10, CRATES = 10, TICKS = 300 };

// Each body's `user` is the character that draws it.
enum { ROCK = '#', RAMP = '/', CRATE = 'x', COIN = 'o', HERO = '@' };

#define TRY(call) require((call) == JOSTLE_OK, #call, jostle_last_error)
#define EXPECT(condition) require(condition, #condition, NULL)

static void require(bool ok, const char *what, const char *(*why)(void)) {
    if (ok) return;
    fprintf(stderr, "%s: %s\n", what, why ? why() : "not so");
    exit(EXIT_FAILURE);
}

static jostle_body_def describe(jostle_kind kind, uint64_t user, double x, double y, double width, double height) {
    jostle_body_def def = jostle_default_body_def(kind);
    def.min = (jostle_vec2){x, y};
    def.size = (jostle_vec2){width, height};
    def.user = user;
    return def;
}

static void add_ground(jostle_world world) {
    jostle_grid grid;
    int32_t rock, ramp;
    jostle_body_def rock_def = describe(JOSTLE_STATIC, ROCK, 0, 0, 1, 1);
    jostle_body_def ramp_def = describe(JOSTLE_STATIC, RAMP, 0, 0, 1, 1);
    ramp_def.slope = JOSTLE_SLOPE_NEG_X_POS_Y;
    TRY(jostle_add_grid(world, (jostle_vec2){0, 0}, (jostle_vec2){1, 1}, &grid));
    TRY(jostle_add_cell_kind(world, grid, &rock_def, &rock));
    TRY(jostle_add_cell_kind(world, grid, &ramp_def, &ramp));
    TRY(jostle_set_cells(world, grid, (jostle_rect){0, 0, COLUMNS, 1}, rock));
    TRY(jostle_set_cells(world, grid, (jostle_rect){COLUMNS - 1, 0, 1, ROWS}, rock));
    for (int32_t row = 1; row <= 3; row++) {
        TRY(jostle_set_cell(world, (jostle_cell){grid, 7 + row, row}, ramp));
        TRY(jostle_set_cells(world, grid, (jostle_rect){8 + row, row, 12 - row, 1}, rock));
    }
}

static void add_pile(jostle_world world) {
    jostle_body_def crates[CRATES];
    for (int i = 0; i < CRATES; i++) {
        crates[i] = describe(JOSTLE_DYNAMIC, CRATE, 32 + i % 2, 2 + i / 2 * 1.5, 1, 1);
        crates[i].mass = 0.1;
        crates[i].friction = 0.5;
    }
    TRY(jostle_spawn_many(world, crates, CRATES, NULL));
}

static void handle_events(jostle_world world) {
    size_t count;
    TRY(jostle_get_events(world, NULL, 0, &count));
    if (count == 0) return;
    jostle_event *events = malloc(count * sizeof *events);
    EXPECT(events != NULL);
    TRY(jostle_get_events(world, events, count, &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == JOSTLE_ENTER && events[i].user == COIN && events[i].other_user == HERO) {
            TRY(jostle_remove(world, events[i].body));
            puts("  The hero takes the coin.");
        } else if (events[i].kind == JOSTLE_BEGIN && events[i].user == HERO && events[i].other_user == CRATE) {
            printf("  The hero touches crate %" PRIu64 " at a speed of %.1f.\n", events[i].other, events[i].speed);
        }
    }
    free(events);
}

static uint64_t play(jostle_world world, jostle_id hero) {
    for (int tick = 0; tick < TICKS; tick++) {
        TRY(jostle_set_velocity_x(world, hero, 7));
        jostle_body_state state;
        TRY(jostle_get_state(world, hero, &state));
        if (state.is_grounded && state.min.x < 2) TRY(jostle_set_velocity_y(world, hero, 10));
        TRY(jostle_step(world));
        handle_events(world);
    }
    uint64_t hash;
    TRY(jostle_hash(world, &hash));
    printf("  The hash is %016" PRIx64 ".\n", hash);
    return hash;
}

static void draw(jostle_world world) {
    for (int row = ROWS - 1; row >= 0; row--) {
        for (int column = 0; column < COLUMNS; column++) {
            jostle_nearby found;
            size_t count;
            TRY(jostle_nearest(world, (jostle_vec2){column + 0.5, row + 0.5}, 0.01, NULL, &found, 1, &count));
            putchar(count ? (int)found.user : ' ');
        }
        putchar('\n');
    }
}

int main(void) {
    jostle_world world;
    jostle_world_def settings = jostle_default_world_def();
    settings.gravity.y = -30;
    TRY(jostle_create_world(&settings, &world));
    add_ground(world);
    add_pile(world);

    jostle_id hero, coin;
    jostle_body_def hero_def = describe(JOSTLE_DYNAMIC, HERO, 1, 1, 1, 2);
    jostle_body_def coin_def = describe(JOSTLE_STATIC, COIN, 14, 4, 1, 1);
    hero_def.events = coin_def.events = coin_def.sensor = true;
    TRY(jostle_spawn(world, &hero_def, &hero));
    TRY(jostle_spawn(world, &coin_def, &coin));

    jostle_checkpoint start;
    TRY(jostle_create_checkpoint(&start));
    TRY(jostle_save_checkpoint(world, start));
    puts("The first time:");
    uint64_t first_hash = play(world, hero);
    EXPECT(jostle_remove(world, coin) == JOSTLE_NOT_FOUND);
    printf("  Taking the coin twice is an error: %s\n", jostle_last_error());

    TRY(jostle_restore(world, start));
    EXPECT(jostle_contains(world, coin));
    puts("Again, from the checkpoint:");
    EXPECT(play(world, hero) == first_hash);

    jostle_body_state state;
    jostle_hit hit;
    jostle_filter others = jostle_default_filter();
    others.ignore = hero;
    TRY(jostle_get_state(world, hero, &state));
    TRY(jostle_ray(world, state.center, (jostle_vec2){COLUMNS, state.center.y}, &others, &hit));
    EXPECT(hit.body != 0 && hit.user == CRATE);
    printf("A ray from the hero hits crate %" PRIu64 " at x = %.2f.\n", hit.body, hit.point.x);
    draw(world);

    TRY(jostle_destroy_checkpoint(start));
    TRY(jostle_destroy_world(world));
    return EXIT_SUCCESS;
}
