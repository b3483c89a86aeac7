// Every call of the library, from C. `bindings/check` runs it under sanitizers, with a Tiled map as its argument.

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jostle.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == JOSTLE_OK)
#define XY(x, y) ((jostle_vec2){x, y})
#define BOX(x, y, width, height) ((jostle_box){{x, y}, {width, height}})

static void expect(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "calls.c:%d: %s does not hold. The last error: %s\n", line, condition, jostle_last_error());
    exit(EXIT_FAILURE);
}

static jostle_body_def box_of(jostle_kind kind, jostle_box place) {
    jostle_body_def def = jostle_default_body_def(kind);
    def.min = place.min, def.size = place.size;
    return def;
}

static jostle_id spawn(jostle_world world, jostle_body_def def) {
    jostle_id id;
    OK(jostle_spawn(world, &def, &id));
    return id;
}

static jostle_body_state state_of(jostle_world world, jostle_id id) {
    jostle_body_state state;
    OK(jostle_get_state(world, id, &state));
    return state;
}

static uint64_t hash_of(jostle_world world) {
    uint64_t hash;
    OK(jostle_hash(world, &hash));
    return hash;
}

static void step(jostle_world world, int ticks) {
    while (ticks-- > 0) OK(jostle_step(world));
}

enum { FLOOR = 1, HERO = 2 };

static jostle_world yard(void) {
    jostle_world world;
    jostle_world_def def = jostle_default_world_def();
    def.gravity.y = -30, def.history = 4;
    OK(jostle_create_world(&def, &world));
    jostle_body_def hero = box_of(JOSTLE_DYNAMIC, BOX(0, 1, 1, 2));
    hero.events = true, hero.user = UINT64_MAX;
    EXPECT(spawn(world, box_of(JOSTLE_STATIC, BOX(-50, -1, 100, 1))) == FLOOR && spawn(world, hero) == HERO);
    return world;
}

static void a_body_lands_and_tells_of_it(jostle_world world) {
    jostle_event event;
    size_t count = 0;
    while (count == 0) step(world, 1), OK(jostle_get_events(world, &event, 1, &count));
    EXPECT(event.kind == JOSTLE_BEGIN && event.body == HERO && event.other == FLOOR && event.side == JOSTLE_NEG_Y);
    EXPECT(event.user == UINT64_MAX && event.normal.y == 1 && event.speed > 7);
    jostle_body_state state = state_of(world, HERO);
    EXPECT(state.is_grounded && state.touching == JOSTLE_NEG_Y && state.min.y == 0 && state.center.y == 1);
    jostle_contact contact;
    OK(jostle_get_contacts(world, HERO, &contact, 1, &count));
    EXPECT(count == 1 && contact.other == FLOOR);

    jostle_world_info info;
    jostle_box past;
    OK(jostle_get_world_info(world, &info));
    EXPECT(info.body_count == 2 && info.down == JOSTLE_NEG_Y && info.last_past_tick == info.tick);
    OK(jostle_get_past_box(world, HERO, info.tick - 1, &past));
    EXPECT(past.min.y == state.previous_min.y && past.min.y > 0);
}

static void a_description_reads_back_and_changes_nothing(jostle_world world) {
    jostle_body_def def = box_of(JOSTLE_DYNAMIC, BOX(9, 0, 1, 1)), back;
    def.soft = true, def.max_speed.x = 3, def.max_eject = 2, def.ignore = FLOOR, def.down = JOSTLE_POS_X;
    def.chase.enabled = true, def.chase.body = HERO, def.chase.speed = 2, def.chase.around = 1;
    jostle_id id = spawn(world, def);
    OK(jostle_get_body(world, id, &back));
    EXPECT(back.soft && back.max_speed.x == 3 && back.max_eject == 2 && back.ignore == FLOOR && back.down == JOSTLE_POS_X);
    EXPECT(back.chase.body == HERO && back.chase.around == 1 && isinf(back.chase.acceleration));
    uint64_t before = hash_of(world);
    OK(jostle_set_body(world, id, &back));
    EXPECT(hash_of(world) == before);
}

static void edits_move_a_body(jostle_world world) {
    jostle_move move;
    bool answer;
    OK(jostle_test_move(world, HERO, XY(2, -5), &move));
    EXPECT(move.min.x == 2 && move.min.y == 0 && move.hit_count == 1 && state_of(world, HERO).min.y == 1);
    OK(jostle_move_by(world, HERO, XY(2, -5), NULL));
    OK(jostle_resize(world, HERO, XY(1, 3), JOSTLE_POS_Y, &answer));
    EXPECT(!answer);
    OK(jostle_drop_through(world, HERO, &answer));
    EXPECT(!answer);
    OK(jostle_set_velocity(world, HERO, XY(1, 2)));
    OK(jostle_set_velocity_x(world, HERO, 3));
    OK(jostle_impulse(world, HERO, XY(1, 1)));
    EXPECT(state_of(world, HERO).velocity.x == 4 && state_of(world, HERO).velocity.y == 3);
    OK(jostle_set_velocity_y(world, HERO, 0));
    OK(jostle_teleport(world, HERO, XY(7, 7)));

    jostle_id door = spawn(world, box_of(JOSTLE_KINEMATIC, BOX(20, 0, 1, 4)));
    jostle_box region;
    size_t count;
    OK(jostle_move_to(world, door, XY(20, 3)));
    OK(jostle_suspend_region(world, BOX(0, 5, 15, 5)));
    OK(jostle_resume_region(world, BOX(0, 5, 5, 5)));
    OK(jostle_get_suspended_region(world, &region, 1, &count));
    step(world, 1);
    EXPECT(region.min.x == 5 && state_of(world, HERO).min.y == 7 && state_of(world, door).min.y == 3);
}

static void queries_find_bodies(jostle_world world) {
    jostle_body_def ramp = box_of(JOSTLE_STATIC, BOX(10, 0, 2, 2));
    ramp.slope = JOSTLE_SLOPE_NEG_X_POS_Y;
    jostle_id slope = spawn(world, ramp), ids[3];
    jostle_hit hits[2];
    jostle_nearby nearest[2];
    jostle_filter filter = jostle_default_filter();
    size_t count;
    filter.ignore = HERO;
    OK(jostle_ray(world, XY(11, 5), XY(11, -5), NULL, hits));
    EXPECT(hits[0].body == slope && hits[0].point.y == 1 && hits[0].normal.x < 0);
    OK(jostle_ray(world, XY(11, 5), XY(11, 6), NULL, hits));
    EXPECT(hits[0].body == 0);
    OK(jostle_ray_all(world, XY(0.5, 9), XY(0.5, -9), NULL, hits, 2, &count));
    EXPECT(count == 2 && hits[0].body == HERO && hits[1].side == JOSTLE_POS_Y);
    OK(jostle_cast(world, BOX(0, 9, 1, 1), XY(0, -18), &filter, hits));
    EXPECT(hits[0].body == FLOOR && hits[0].fraction == 0.5);
    OK(jostle_cast_all(world, BOX(0, 9, 1, 1), XY(0, -18), NULL, NULL, 0, &count));
    EXPECT(count == 2);
    OK(jostle_point(world, XY(0.5, 2), NULL, ids, 3, &count));
    EXPECT(count == 1 && ids[0] == HERO);
    OK(jostle_within(world, XY(0.5, 2), 2, &filter, ids, 3, &count));
    EXPECT(count == 1 && ids[0] == FLOOR);
    OK(jostle_nearest(world, XY(0.5, 5), INFINITY, NULL, nearest, 2, &count));
    EXPECT(count == 2 && nearest[0].distance == 2 && nearest[1].body == FLOOR);
    ids[0] = 99;
    EXPECT(jostle_overlap(world, BOX(-20, -5, 40, 10), NULL, ids, 2, &count) == JOSTLE_TOO_SMALL && count == 3 && ids[0] == 99);
}

static void many_bodies_go_in_one_call(jostle_world world) {
    jostle_body_def defs[] = {box_of(JOSTLE_DYNAMIC, BOX(5, 0, 1, 1)), box_of(JOSTLE_DYNAMIC, BOX(8, 0, 2, 1))};
    jostle_id ids[2], all[4];
    jostle_vec2 pairs[2];
    size_t count;
    OK(jostle_spawn_many(world, defs, 2, ids));
    OK(jostle_teleport_many(world, ids, 2, (jostle_vec2[]){{5, 0}, {10, 0}}));
    OK(jostle_set_velocities(world, ids, 2, (jostle_vec2[]){{0, 0}, {30, 0}}));
    OK(jostle_impulse_many(world, ids, 2, (jostle_vec2[]){{0, 0}, {30, 0}}));
    step(world, 1);
    EXPECT(!jostle_read_mins(world, ids, 2, pairs) && pairs[1].x == 11);
    EXPECT(!jostle_read_centers(world, ids, 2, pairs) && pairs[1].x == 12);
    EXPECT(!jostle_read_sizes(world, ids, 2, pairs) && pairs[1].x == 2);
    EXPECT(!jostle_read_velocities(world, ids, 2, pairs) && pairs[1].x == 60);
    EXPECT(!jostle_read_previous_mins(world, ids, 2, pairs) && pairs[1].x == 10);
    EXPECT(!jostle_get_moved(world, all, 4, &count) && count == 2 && all[1] == ids[1]);
    OK(jostle_remove_many(world, ids, 2));
    EXPECT(!jostle_get_bodies(world, all, 4, &count) && count == 2 && !jostle_contains(world, ids[0]));
}

static void a_grid_is_dug(jostle_world world) {
    jostle_grid grid;
    jostle_body_def rock = jostle_default_body_def(JOSTLE_STATIC);
    int32_t kind, kinds[3];
    size_t count;
    OK(jostle_add_grid(world, XY(100, 0), XY(2, 2), &grid));
    OK(jostle_add_cell_kind(world, grid, &rock, &kind));
    OK(jostle_set_cells(world, grid, (jostle_rect){-1, 0, 3, 1}, kind));

    jostle_hit hit;
    jostle_cell cell, same;
    OK(jostle_ray(world, XY(101, 9), XY(101, -9), NULL, &hit));
    OK(jostle_cell_at(world, grid, XY(101, 1), &same));
    EXPECT(jostle_is_cell(hit.body, &cell) && cell.column == 0 && jostle_cell_id(same) == hit.body && !jostle_is_cell(HERO, NULL));
    OK(jostle_set_cell(world, cell, JOSTLE_EMPTY));
    OK(jostle_read_cells(world, grid, (jostle_rect){-1, 0, 3, 1}, kinds));
    EXPECT(kinds[0] == 0 && kinds[1] == JOSTLE_EMPTY && kinds[2] == 0);
    OK(jostle_write_cells(world, grid, (jostle_rect){5, 5, 1, 3}, kinds));
    EXPECT(!jostle_get_cell(world, (jostle_cell){grid, 5, 7}, &kind) && kind == 0);
    EXPECT(!jostle_get_fills(world, grid, NULL, NULL, 0, &count) && count == 4);
    EXPECT(!jostle_get_cell_kinds(world, grid, &rock, 1, &count) && rock.size.x == 2);

    jostle_grid_info info;
    EXPECT(!jostle_get_grid_info(world, grid, &info) && info.filled == 4 && info.bounds.min.x == 98);
    OK(jostle_remove_grid(world, grid));
    EXPECT(!jostle_get_grids(world, NULL, 0, &count) && count == 0);
}

static const char *map;

static void a_level_comes_and_goes(jostle_world world) {
    jostle_level level;
    jostle_level_info info;
    size_t pieces, bodies;
    OK(jostle_load_level(map, NULL, &level));
    EXPECT(!jostle_get_level_info(level, &info) && info.tile_size.x > 0);
    OK(jostle_get_pieces(level, NULL, 0, &pieces));
    OK(jostle_spawn_level(world, level));
    EXPECT(!jostle_get_bodies(world, NULL, 0, &bodies) && pieces > 0 && bodies == 2 + pieces);

    jostle_piece piece;
    OK(jostle_find_piece(world, 3, &piece));
    EXPECT(piece.place.min.x == state_of(world, 3).min.x && *piece.source.layer && !jostle_get_property(&piece.source, "none"));
    EXPECT(jostle_find_piece(world, HERO, &piece) == JOSTLE_NOT_FOUND);
    jostle_checkpoint built;
    EXPECT(!jostle_create_checkpoint(&built) && !jostle_save_checkpoint(world, built));
    OK(jostle_remove_level(world, level));
    EXPECT(!jostle_restore(world, built) && !jostle_destroy_checkpoint(built));
    OK(jostle_remove_level(world, level));
    EXPECT(!jostle_get_bodies(world, NULL, 0, &bodies) && bodies == 2);
    OK(jostle_destroy_level(level));
    EXPECT(jostle_spawn_level(world, level) == JOSTLE_CLOSED);
    EXPECT(jostle_load_level("no such map.tmx", NULL, &level) == JOSTLE_SYSTEM && strstr(jostle_last_error(), "no such map"));
}

static void a_world_is_saved_rewound_and_replayed(jostle_world world) {
    static char bytes[1 << 16];
    size_t size, rest;
    jostle_world loaded, copy, replay;
    jostle_checkpoint start;
    OK(jostle_snapshot(world, bytes, sizeof bytes, &size));
    EXPECT(jostle_load_snapshot(bytes, size - 1, NULL, &loaded) == JOSTLE_BAD_FILE);
    OK(jostle_load_snapshot(bytes, size, NULL, &loaded));
    OK(jostle_create_checkpoint(&start));
    OK(jostle_save_checkpoint(world, start));

    OK(jostle_start_recording(world));
    step(world, 10);
    OK(jostle_flush_recording(world, bytes, sizeof bytes, &size));
    OK(jostle_set_gravity(world, XY(1, -9)));
    step(world, 10);
    OK(jostle_take_recording(world, NULL, 0, &rest));
    OK(jostle_take_recording(world, bytes + size, rest, &rest));
    OK(jostle_open_replay(bytes, size + rest, false, NULL, &replay));
    for (bool stepped = true; stepped;) OK(jostle_step_replay(replay, &stepped));
    jostle_replay_info info;
    EXPECT(!jostle_get_replay_info(replay, &info) && info.has_ended && info.step_version == jostle_step_version());
    EXPECT(hash_of(replay) == hash_of(world) && jostle_step(replay) == JOSTLE_INVALID);

    OK(jostle_copy_world(world, &copy));
    OK(jostle_restore(world, start));
    EXPECT(hash_of(world) == hash_of(loaded));
    EXPECT(!jostle_diff(world, copy, bytes, sizeof bytes, &size) && strstr(bytes, "gravity"));
    EXPECT(!jostle_destroy_world(loaded) && !jostle_destroy_world(copy) && !jostle_destroy_world(replay));
    OK(jostle_destroy_checkpoint(start));
}

static void a_refused_call_changes_nothing(jostle_world world) {
    jostle_id gone = spawn(world, box_of(JOSTLE_DYNAMIC, BOX(5, 0, 1, 1)));
    jostle_world closed = yard();
    OK(jostle_remove(world, gone));
    OK(jostle_destroy_world(closed));
    uint64_t before = hash_of(world);

    jostle_body_def good = box_of(JOSTLE_DYNAMIC, BOX(5, 0, 1, 1)), bad[] = {good, good, good, good, {.size = {1, 1}}};
    bad[1].mass = NAN, bad[2].kind = (jostle_kind)3, bad[3].reserved[0] = 1;
    for (int index = 1; index < 5; index++) EXPECT(jostle_spawn(world, &bad[index], NULL) == JOSTLE_INVALID);
    EXPECT(jostle_spawn_many(world, bad, 2, NULL) == JOSTLE_INVALID && strstr(jostle_last_error(), "index 1"));
    EXPECT(jostle_spawn(world, NULL, NULL) == JOSTLE_INVALID && jostle_get_state(world, HERO, NULL) == JOSTLE_INVALID);
    EXPECT(jostle_set_velocity(world, HERO, XY(NAN, 0)) == JOSTLE_INVALID);
    EXPECT(jostle_teleport(world, gone, XY(0, 0)) == JOSTLE_NOT_FOUND && jostle_remove(world, 0) == JOSTLE_NOT_FOUND);
    EXPECT(jostle_remove_many(world, (jostle_id[]){HERO, gone}, 2) == JOSTLE_NOT_FOUND);
    EXPECT(jostle_teleport_many(world, (jostle_id[]){HERO, FLOOR}, 2, (jostle_vec2[]){{9, 9}, {NAN, 0}}) == JOSTLE_INVALID);
    EXPECT(jostle_read_mins(world, NULL, 1, NULL) == JOSTLE_INVALID && jostle_set_threads(world, 0) == JOSTLE_INVALID);
    EXPECT(jostle_set_cell(world, (jostle_cell){7, 0, 0}, 0) == JOSTLE_NOT_FOUND);
    EXPECT(jostle_step(closed) == JOSTLE_CLOSED && jostle_destroy_world(closed) == JOSTLE_CLOSED);
    EXPECT(jostle_step((jostle_world){0}) == JOSTLE_CLOSED && jostle_restore(world, (jostle_checkpoint){world.id}) == JOSTLE_CLOSED);
    EXPECT(hash_of(world) == before);
}

static void *step_often(void *world) {
    step(*(jostle_world *)world, 200);
    return NULL;
}

static void threads_take_turns(jostle_world world) {
    jostle_world alone = yard();
    pthread_t other;
    EXPECT(!jostle_set_threads(world, 2) && !jostle_set_sleep(world, false) && !jostle_set_history(world, 0));
    EXPECT(pthread_create(&other, NULL, step_often, &world) == 0);
    step_often(&world);
    EXPECT(pthread_join(other, NULL) == 0);
    step(alone, 400);
    EXPECT(hash_of(world) == hash_of(alone));
    OK(jostle_destroy_world(alone));
}

int main(int count, char **arguments) {
    void (*const tests[])(jostle_world) = {
        a_body_lands_and_tells_of_it, a_description_reads_back_and_changes_nothing, edits_move_a_body,
        queries_find_bodies, many_bodies_go_in_one_call, a_grid_is_dug, a_level_comes_and_goes,
        a_world_is_saved_rewound_and_replayed, a_refused_call_changes_nothing, threads_take_turns,
    };
    EXPECT(count == 2);
    map = arguments[1];
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        jostle_world world = yard();
        tests[index](world);
        OK(jostle_destroy_world(world));
    }
    printf("The calls of jostle %s work.\n", jostle_version());
}
