// jostle: a multithreaded, deterministic 2D physics world for axis-aligned boxes. MIT or Apache-2.0.
//
// Errors       Nearly every call returns a jostle_status, and jostle_last_error says why one failed.
// Definitions  Start each from its jostle_default_ function, and then set the fields that you want.
// Handles      Worlds, checkpoints and levels are passed by value. One that is destroyed or zero gives JOSTLE_CLOSED.
// Lists        A call that lists takes your buffer and its capacity, and sets the count. If they do not all fit, it
//              gives JOSTLE_TOO_SMALL and sets only the count. With NULL and 0 it just counts.
// Threads      Any thread may make any call. Calls that only read a world run at once, and those that change it in turn.
// Versions     No struct ever changes its size or its layout. New fields take the place of `reserved` and get their
//              defaults from the library, so a built program keeps working. Leave `reserved` and `cookie` alone.
//
// This file is made from bindings/c/src, by `JOSTLE_WRITE_HEADER=1 cargo test -p jostle-c`.

#ifndef JOSTLE_H
#define JOSTLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Errors
// ---------------------------------------------------------------------------------------------------------------------

// A call that gives anything but JOSTLE_OK has changed nothing. Later versions may add to these.
typedef enum {
    JOSTLE_OK = 0,
    // No such body, grid, kind of cell or tick. A body that was removed gives this.
    JOSTLE_NOT_FOUND = 1,
    // A number is NaN or out of range, a pointer is NULL, or a property does not suit the body.
    JOSTLE_INVALID = 2,
    // The world, checkpoint or level was destroyed, or never made.
    JOSTLE_CLOSED = 3,
    // A snapshot, a recording, a scene or a level is malformed.
    JOSTLE_BAD_FILE = 4,
    // A replay did not go as it was recorded.
    JOSTLE_DIVERGED = 5,
    // The system would not read a file, or start a thread.
    JOSTLE_SYSTEM = 6,
    // The buffer was left as it was, and the count says how large it must be.
    JOSTLE_TOO_SMALL = 7,
    // A fault in jostle. A world that it was changing can now only be destroyed.
    JOSTLE_INTERNAL = 8,
} jostle_status;

// Why this thread's last call that failed did so, in UTF-8. It is never NULL, and lasts until the next that fails.
const char *jostle_last_error(void);

// ---------------------------------------------------------------------------------------------------------------------
// Pairs, boxes and sides
// ---------------------------------------------------------------------------------------------------------------------

// A face of a box, named for the way that it looks. Each is a bit of its own.
typedef enum {
    JOSTLE_NO_SIDE = 0,
    JOSTLE_NEG_X = 1,
    JOSTLE_POS_X = 2,
    JOSTLE_NEG_Y = 4,
    JOSTLE_POS_Y = 8,
} jostle_side;

// The two sides towards which a slanted face looks. With y up, NEG_X_POS_Y is a floor that rises to the right.
typedef enum {
    JOSTLE_NO_SLOPE = 0,
    JOSTLE_SLOPE_NEG_X_NEG_Y = 5,
    JOSTLE_SLOPE_POS_X_NEG_Y = 6,
    JOSTLE_SLOPE_NEG_X_POS_Y = 9,
    JOSTLE_SLOPE_POS_X_POS_Y = 10,
} jostle_slope;

// Names a body, or a filled cell of a grid. Ids count from 1 in spawn order and are never reused; 0 is none.
typedef uint64_t jostle_id;

typedef struct {
    double x;
    double y;
} jostle_vec2;

// A box, by its corner with the smallest coordinates and its size.
typedef struct {
    jostle_vec2 min;
    jostle_vec2 size;
} jostle_box;

// ---------------------------------------------------------------------------------------------------------------------
// Worlds
// ---------------------------------------------------------------------------------------------------------------------

// Sets up a world. One that is loaded takes only `threads`, `sleep` and `history` from this.
typedef struct {
    // Units a second, squared. The default is none. Units and the direction of y are yours.
    jostle_vec2 gravity;
    // Steps a second. The default is 60.
    double tick_rate;
    // A moving body wholly outside this box is removed, with a JOSTLE_LEFT event. With no size, there is none.
    jostle_box bounds;
    // How many share a step, from 1, the default, to 1,024. Results are the same on any number.
    uint32_t threads;
    // How many ticks back a query may look. The default is 0.
    uint32_t history;
    // Whether what rests is left out of the step, as it is by default. Results are the same either way.
    bool sleep;
    uint32_t cookie;
    uint64_t reserved[16];
} jostle_world_def;

// Boxes, and the rules that move them one fixed tick at a time.
typedef struct {
    uint64_t id;
} jostle_world;

typedef struct {
    // The last step that was taken. The first is 1.
    uint64_t tick;
    double tick_rate;
    jostle_vec2 gravity;
    jostle_box bounds;
    // How many bodies there are, less the cells of grids.
    uint64_t body_count;
    // How many the next step will work on: those neither static nor asleep.
    uint64_t awake;
    // The first and the last tick that the history holds; 0 if it is empty.
    uint64_t first_past_tick;
    uint64_t last_past_tick;
    // How long the last step took.
    double step_seconds;
    uint32_t history;
    // Where gravity mainly points: the side that bodies stand on by default.
    jostle_side down;
    bool is_recording;
    uint64_t reserved[16];
} jostle_world_info;

// The library's version, such as "0.1.0".
const char *jostle_version(void);

// Goes up whenever some world gets another future. Peers and recordings agree only if theirs is the same.
uint32_t jostle_step_version(void);

jostle_world_def jostle_default_world_def(void);

// Makes an empty world at tick 0. `def` may be NULL, here and wherever a world is made.
jostle_status jostle_create_world(const jostle_world_def *def, jostle_world *world);

// Makes another world with the same future. Its bodies have the same ids.
jostle_status jostle_copy_world(jostle_world world, jostle_world *copy);

jostle_status jostle_destroy_world(jostle_world world);

// Advances the world by one tick.
jostle_status jostle_step(jostle_world world);

jostle_status jostle_get_world_info(jostle_world world, jostle_world_info *info);

jostle_status jostle_set_gravity(jostle_world world, jostle_vec2 gravity);

jostle_status jostle_set_threads(jostle_world world, uint32_t threads);

jostle_status jostle_set_sleep(jostle_world world, bool sleep);

jostle_status jostle_set_history(jostle_world world, uint32_t ticks);

// Stops time for each body that touches a box, or comes to it later, as when a game unloads the cells there.
jostle_status jostle_suspend_region(jostle_world world, jostle_box region);

// Takes a box out of the suspended region.
jostle_status jostle_resume_region(jostle_world world, jostle_box region);

// Lists the suspended region, as boxes that do not overlap.
jostle_status jostle_get_suspended_region(jostle_world world, jostle_box *boxes, size_t capacity, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Bodies
// ---------------------------------------------------------------------------------------------------------------------

// What moves a body.
typedef enum {
    // Gravity, steering and other bodies move it.
    JOSTLE_DYNAMIC = 0,
    // It stays where it is put.
    JOSTLE_STATIC = 1,
    // It follows its velocity whatever is in the way, and pushes and carries dynamic bodies.
    JOSTLE_KINEMATIC = 2,
} jostle_kind;

// Steering: each tick, the velocity turns to `speed` from the body's centre towards a body or a point.
typedef struct {
    // Off by default.
    bool enabled;
    // The chase ends if that body is removed. With 0, it heads for `point`.
    jostle_id body;
    jostle_vec2 point;
    // Units a second.
    double speed;
    // The most that the velocity changes in a second. The default is INFINITY.
    double acceleration;
    // Unless it is 0, it goes round the static bodies that block it, by a field of cells of this size.
    double around;
    uint64_t reserved[4];
} jostle_chase;

// Everything about a body. Set at least its `size`.
typedef struct {
    // The corner with the smallest coordinates. The whole box lies within 1e9 of the origin.
    jostle_vec2 min;
    // Width and height, each at least 0.001.
    jostle_vec2 size;
    // Units a second, relative to its carrier if it has one. At most 1,000 units a tick on each axis.
    jostle_vec2 velocity;
    // 64 bits of your own, which come back in events and hits.
    uint64_t user;
    // From 1e-6 to 1e12. The default is 1.
    double mass;
    // From 0, the default, to 1; or to 4 for a static or kinematic bumper. A pair uses the larger of the two.
    double restitution;
    // Coulomb's coefficient; a pair uses the geometric mean. The default is 0 if dynamic, else 1.
    double friction;
    // Multiplies the world's gravity. The default is 1.
    double gravity_scale;
    // After gravity and steering, the velocity is divided by 1 + damping / tick rate.
    double damping;
    // A cap on the speed along each axis. The default is INFINITY.
    jostle_vec2 max_speed;
    jostle_chase chase;
    // Makes a conveyor. Not on dynamic bodies.
    jostle_vec2 surface_velocity;
    // How far it is shifted to get past a corner: y climbs steps, and x slips a jump past a ceiling.
    jostle_vec2 nudge;
    // How fast its own time runs, from 0 to 16. The default is 1.
    double time_scale;
    // The longest push that may free it from a wall; past that it is crushed. The default is INFINITY. Only if dynamic.
    double max_eject;
    // The steepest slope that is ground to it, as rise over run. The default is 1. Only if dynamic.
    double max_slope;
    // If it stood on the ground and is not moving up, it follows a drop of up to this. Only if dynamic.
    double snap;
    // One body that it never meets, such as its shooter.
    jostle_id ignore;
    // A body that it goes along with, as a sword does with its bearer. Only if kinematic.
    jostle_id attach;
    jostle_kind kind;
    // Only this face blocks. Not on dynamic bodies.
    jostle_side one_way;
    // The side that it stands on. By default, where the world's gravity mainly points.
    jostle_side down;
    // Makes it a right triangle. Not on dynamic bodies.
    jostle_slope slope;
    // The layers that it is on. The default is 1.
    uint32_t layer;
    // The layers that it meets; all by default. A pair meets if each one's mask has a bit of the other's layer.
    uint32_t mask;
    // Layers that it detects as a sensor would, among the bodies that it does not block. It needs `events`.
    uint32_t detect;
    // Whether it reports events.
    bool events;
    // It blocks nothing and is blocked by nothing, and detects what it meets. Turn its `events` on too.
    bool sensor;
    // Whether other dynamic bodies can move it, as they can by default.
    bool pushable;
    // Whether a kinematic body takes its riders along, as it does by default.
    bool carry;
    // Two soft bodies meet as discs, and give way. To any other it is the same exact box. Only if dynamic.
    bool soft;
    // It keeps its speed in the world when it leaves a carrier or lands on one. Only if dynamic.
    bool inherit;
    // It carries what stands on it. Only if dynamic.
    bool rideable;
    // No slope is ground to it: it slides down, unless friction holds it. Only if dynamic.
    bool slides;
    uint32_t cookie;
    uint64_t reserved[24];
} jostle_body_def;

// Where a body is, and what the last step did to it.
typedef struct {
    jostle_vec2 min;
    jostle_vec2 size;
    jostle_vec2 center;
    jostle_vec2 velocity;
    // The velocity that its carrier lent it.
    jostle_vec2 carrier_velocity;
    // How far it really moved, less what its velocity asked for.
    jostle_vec2 push;
    // Its `min` before the step, for drawing between ticks.
    jostle_vec2 previous_min;
    uint64_t user;
    // The bit of each jostle_side that touches a blocking body.
    uint32_t touching;
    // Whether its `down` side does.
    bool is_grounded;
    // Whether it is not static and meets the suspended region.
    bool is_suspended;
    uint64_t reserved[8];
} jostle_body_state;

// A blocking body whose face lies against another's.
typedef struct {
    jostle_id other;
    uint64_t other_user;
    // The unit vector from the face of `other` towards the body.
    jostle_vec2 normal;
    // The face of the body that was asked.
    jostle_side side;
    uint64_t reserved[3];
} jostle_contact;

// The defaults of a kind of body, at the origin and with no size.
jostle_body_def jostle_default_body_def(jostle_kind kind);

// Adds a body. If it is inside another, the next step pushes it out. `id` may be NULL.
jostle_status jostle_spawn(jostle_world world, const jostle_body_def *def, jostle_id *id);

// Removes a body, or empties a cell. Its contacts end in the next step.
jostle_status jostle_remove(jostle_world world, jostle_id id);

// Whether both the world and the body exist.
bool jostle_contains(jostle_world world, jostle_id id);

// Describes a body as it is now. Change the description, and give it to jostle_set_body or jostle_spawn.
jostle_status jostle_get_body(jostle_world world, jostle_id id, jostle_body_def *def);

// Gives a body all of a description. A cell cannot be changed: give it another kind.
jostle_status jostle_set_body(jostle_world world, jostle_id id, const jostle_body_def *def);

jostle_status jostle_get_state(jostle_world world, jostle_id id, jostle_body_state *state);

// Lists the blocking bodies that a body touches, by side and then in spawn order.
jostle_status jostle_get_contacts(jostle_world world,
                                  jostle_id id,
                                  jostle_contact *contacts,
                                  size_t capacity,
                                  size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Queries
// ---------------------------------------------------------------------------------------------------------------------

// Which bodies a query sees. By default, or if it is NULL: all but sensors.
typedef struct {
    // Not this body, such as the one that is looking.
    jostle_id ignore;
    // Unless it is 0, the bodies as this step left them. It must be in the world's history.
    uint64_t as_of;
    // Only bodies on one of these layers.
    uint32_t mask;
    // Sensors too.
    bool sensors;
    // One-way bodies too, as it does by default.
    bool one_ways;
    uint32_t cookie;
    uint64_t reserved[8];
} jostle_filter;

// A body that a ray, a cast or a move ran into.
typedef struct {
    // 0 if nothing was hit.
    jostle_id body;
    uint64_t user;
    // Where the tip of the ray, or the `min` of the box, was then.
    jostle_vec2 point;
    // The unit vector that points out of the face that was hit.
    jostle_vec2 normal;
    // How far along the way, from 0 to 1.
    double fraction;
    // The face that was hit.
    jostle_side side;
    uint64_t reserved[4];
} jostle_hit;

// A body that is near a point.
typedef struct {
    jostle_id body;
    uint64_t user;
    // From the point to the nearest part of it.
    double distance;
    uint64_t reserved[3];
} jostle_nearby;

jostle_filter jostle_default_filter(void);

// Finds the first body on the way from one point to another. Edges count as solid, so no ray slips through a seam.
jostle_status jostle_ray(jostle_world world,
                         jostle_vec2 from,
                         jostle_vec2 to,
                         const jostle_filter *filter,
                         jostle_hit *hit);

// Lists every body on a ray, nearest first.
jostle_status jostle_ray_all(jostle_world world,
                             jostle_vec2 from,
                             jostle_vec2 to,
                             const jostle_filter *filter,
                             jostle_hit *hits,
                             size_t capacity,
                             size_t *count);

// Finds the first body that a box would run into as it moves `by`. It slides freely along what it only touches.
jostle_status jostle_cast(jostle_world world,
                          jostle_box from,
                          jostle_vec2 by,
                          const jostle_filter *filter,
                          jostle_hit *hit);

// Lists every body in the way of a cast, nearest first.
jostle_status jostle_cast_all(jostle_world world,
                              jostle_box from,
                              jostle_vec2 by,
                              const jostle_filter *filter,
                              jostle_hit *hits,
                              size_t capacity,
                              size_t *count);

// Lists the bodies that share area with a box, in spawn order.
jostle_status jostle_overlap(jostle_world world,
                             jostle_box area,
                             const jostle_filter *filter,
                             jostle_id *ids,
                             size_t capacity,
                             size_t *count);

// Lists the bodies that a point is in or on, in spawn order.
jostle_status jostle_point(jostle_world world,
                           jostle_vec2 at,
                           const jostle_filter *filter,
                           jostle_id *ids,
                           size_t capacity,
                           size_t *count);

// Lists the bodies of which some part is no further than `radius` from a point, in spawn order.
jostle_status jostle_within(jostle_world world,
                            jostle_vec2 at,
                            double radius,
                            const jostle_filter *filter,
                            jostle_id *ids,
                            size_t capacity,
                            size_t *count);

// Finds the `capacity` nearest bodies within `radius` of a point, nearest first. `radius` may be INFINITY.
jostle_status jostle_nearest(jostle_world world,
                             jostle_vec2 at,
                             double radius,
                             const jostle_filter *filter,
                             jostle_nearby *nearest,
                             size_t capacity,
                             size_t *count);

// Where step `tick` left a body, even if it has been removed since. The tick must be in the world's history.
jostle_status jostle_get_past_box(jostle_world world, jostle_id id, uint64_t tick, jostle_box *place);

// ---------------------------------------------------------------------------------------------------------------------
// Moving a body
// ---------------------------------------------------------------------------------------------------------------------

// Where a move ends, and what it ran into.
typedef struct {
    // The body's `min` after the move.
    jostle_vec2 min;
    // What stopped it, in order: at most one body on each axis.
    jostle_hit hits[2];
    uint32_t hit_count;
    uint64_t reserved[5];
} jostle_move;

jostle_status jostle_set_velocity(jostle_world world, jostle_id id, jostle_vec2 velocity);

// Sets a body's velocity along x, and leaves y to gravity.
jostle_status jostle_set_velocity_x(jostle_world world, jostle_id id, double speed);

// Sets a body's velocity along y, as for a jump.
jostle_status jostle_set_velocity_y(jostle_world world, jostle_id id, double speed);

// Adds `impulse` over its mass to a dynamic body's velocity.
jostle_status jostle_impulse(jostle_world world, jostle_id id, jostle_vec2 impulse);

// Puts a body of any kind at `min`. It meets nothing on the way.
jostle_status jostle_teleport(jostle_world world, jostle_id id, jostle_vec2 min);

// Sends a kinematic body to `min`. It gets there in the next step, exactly, and stops.
jostle_status jostle_move_to(jostle_world world, jostle_id id, jostle_vec2 min);

// Moves a body now, sliding along what it meets. It pushes nothing. `moved` may be NULL.
jostle_status jostle_move_by(jostle_world world, jostle_id id, jostle_vec2 by, jostle_move *moved);

// What jostle_move_by would do, without doing it.
jostle_status jostle_test_move(jostle_world world, jostle_id id, jostle_vec2 by, jostle_move *moved);

// Resizes a body if there is room. Its `anchor` side stays put. `had_room` may be NULL.
jostle_status jostle_resize(jostle_world world, jostle_id id, jostle_vec2 size, jostle_side anchor, bool *had_room);

// Lets a dynamic body fall through the one-way bodies that it stands on. `dropped` may be NULL.
jostle_status jostle_drop_through(jostle_world world, jostle_id id, bool *dropped);

// ---------------------------------------------------------------------------------------------------------------------
// Events
// ---------------------------------------------------------------------------------------------------------------------

// Later versions may add to these.
typedef enum {
    // The first tick of a contact.
    JOSTLE_BEGIN = 0,
    // Each later tick of it.
    JOSTLE_ONGOING = 1,
    // The first tick without it, be it that either body was removed.
    JOSTLE_END = 2,
    // The first tick of sharing area with something detected.
    JOSTLE_ENTER = 3,
    // Each later tick of that.
    JOSTLE_INSIDE = 4,
    // They no longer share area. It comes in the same tick as JOSTLE_ENTER if one passed right through.
    JOSTLE_EXIT = 5,
    // Each tick in which the body has no room.
    JOSTLE_CRUSHED = 6,
    // The body left the world's bounds, and was removed.
    JOSTLE_LEFT = 7,
} jostle_event_kind;

// Something that happened in the last step, told from the view of a body that has its `events` on.
typedef struct {
    jostle_event_kind kind;
    // The face of `body`.
    jostle_side side;
    // To whom, and with whom. Either may have been removed since. On JOSTLE_LEFT, `other` is `body` again.
    jostle_id body;
    jostle_id other;
    uint64_t user;
    uint64_t other_user;
    // The unit vector from the face of `other` towards `body`.
    jostle_vec2 normal;
    // On JOSTLE_BEGIN and JOSTLE_ONGOING, the speed at which the two were closing.
    double speed;
    // On those too, the momentum that passed between them in this tick.
    double impulse;
    // On JOSTLE_ENTER, the fraction of the tick at which it happened.
    double fraction;
    uint64_t reserved[4];
} jostle_event;

// Lists what happened in the last step, in a fixed order.
jostle_status jostle_get_events(jostle_world world, jostle_event *events, size_t capacity, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Many bodies at once
//
// Each array has `count` items. Each call does all of its work or none.
// ---------------------------------------------------------------------------------------------------------------------

// `ids` may be NULL.
jostle_status jostle_spawn_many(jostle_world world, const jostle_body_def *defs, size_t count, jostle_id *ids);

jostle_status jostle_remove_many(jostle_world world, const jostle_id *ids, size_t count);

// Lists every body but the cells of grids, in spawn order.
jostle_status jostle_get_bodies(jostle_world world, jostle_id *ids, size_t capacity, size_t *count);

// Lists the bodies that the last step moved, in spawn order.
jostle_status jostle_get_moved(jostle_world world, jostle_id *ids, size_t capacity, size_t *count);

jostle_status jostle_read_mins(jostle_world world, const jostle_id *ids, size_t count, jostle_vec2 *mins);

jostle_status jostle_read_centers(jostle_world world, const jostle_id *ids, size_t count, jostle_vec2 *centers);

jostle_status jostle_read_sizes(jostle_world world, const jostle_id *ids, size_t count, jostle_vec2 *sizes);

jostle_status jostle_read_velocities(jostle_world world, const jostle_id *ids, size_t count, jostle_vec2 *velocities);

jostle_status jostle_read_previous_mins(jostle_world world, const jostle_id *ids, size_t count, jostle_vec2 *mins);

jostle_status jostle_set_velocities(jostle_world world,
                                    const jostle_id *ids,
                                    size_t count,
                                    const jostle_vec2 *velocities);

jostle_status jostle_teleport_many(jostle_world world, const jostle_id *ids, size_t count, const jostle_vec2 *mins);

jostle_status jostle_impulse_many(jostle_world world, const jostle_id *ids, size_t count, const jostle_vec2 *impulses);

// ---------------------------------------------------------------------------------------------------------------------
// Tile grids
//
// Static bodies on a lattice, at about two bytes each: a palette of kinds, and for each cell a kind or JOSTLE_EMPTY.
// A grid has no edge. A filled cell has a jostle_id, by which hits, contacts and events name it.
// ---------------------------------------------------------------------------------------------------------------------

// The kind of a cell that has none.
#define JOSTLE_EMPTY -1

// Names a grid. A new one takes the lowest number that is free, from 0 to 127.
typedef uint32_t jostle_grid;

typedef struct {
    // The smallest corner of cell (0, 0).
    jostle_vec2 min;
    jostle_vec2 cell_size;
    // The smallest box that holds all that is in its cells. It has no size if the grid is empty.
    jostle_box bounds;
    // How many cells are filled.
    uint64_t filled;
    uint32_t kind_count;
    uint64_t reserved[6];
} jostle_grid_info;

typedef struct {
    jostle_grid grid;
    int32_t column;
    int32_t row;
} jostle_cell;

// A rectangle of cells, from its first column and row.
typedef struct {
    int32_t column;
    int32_t row;
    uint32_t columns;
    uint32_t rows;
} jostle_rect;

// A rectangle of cells that are all of one kind.
typedef struct {
    jostle_rect rect;
    int32_t kind;
} jostle_fill;

// Adds a grid with no kinds and no cells filled. Its cell (0, 0) is the box of that size at `min`.
jostle_status jostle_add_grid(jostle_world world, jostle_vec2 min, jostle_vec2 cell_size, jostle_grid *grid);

jostle_status jostle_remove_grid(jostle_world world, jostle_grid grid);

// Lists every grid.
jostle_status jostle_get_grids(jostle_world world, jostle_grid *grids, size_t capacity, size_t *count);

jostle_status jostle_get_grid_info(jostle_world world, jostle_grid grid, jostle_grid_info *info);

// Adds a kind of cell, which is a static body. Its `min` is measured from the corner of the cell, and with no `size`
// it fills the cell from there on. Kinds count from 0. `kind` may be NULL.
jostle_status jostle_add_cell_kind(jostle_world world, jostle_grid grid, const jostle_body_def *def, int32_t *kind);

// Lists a grid's palette.
jostle_status jostle_get_cell_kinds(jostle_world world,
                                    jostle_grid grid,
                                    jostle_body_def *defs,
                                    size_t capacity,
                                    size_t *count);

jostle_status jostle_get_cell(jostle_world world, jostle_cell cell, int32_t *kind);

jostle_status jostle_set_cell(jostle_world world, jostle_cell cell, int32_t kind);

// Gives all of a rectangle one kind.
jostle_status jostle_set_cells(jostle_world world, jostle_grid grid, jostle_rect rect, int32_t kind);

// Reads the kind of each cell of a rectangle, row by row. `kinds` has room for columns * rows.
jostle_status jostle_read_cells(jostle_world world, jostle_grid grid, jostle_rect rect, int32_t *kinds);

// Gives each cell of a rectangle its own kind, as jostle_read_cells lists them.
jostle_status jostle_write_cells(jostle_world world, jostle_grid grid, jostle_rect rect, const int32_t *kinds);

// Lists rectangles that cover the filled cells and no others, for drawing. With a NULL `within`, it is of the whole grid.
jostle_status jostle_get_fills(jostle_world world,
                               jostle_grid grid,
                               const jostle_rect *within,
                               jostle_fill *fills,
                               size_t capacity,
                               size_t *count);

// Finds the cell that holds a point, filled or not.
jostle_status jostle_cell_at(jostle_world world, jostle_grid grid, jostle_vec2 point, jostle_cell *cell);

// Whether an id is that of a cell, and if so which. That holds even after it is emptied. `cell` may be NULL.
bool jostle_is_cell(jostle_id id, jostle_cell *cell);

// The id of whatever fills a cell; 0 if that is out of range.
jostle_id jostle_cell_id(jostle_cell cell);

// ---------------------------------------------------------------------------------------------------------------------
// Levels
//
// Tiled maps and LDtk projects, as boxes and slopes in pixels with y down. Images are never opened. Strings last as
// long as the level or the world that gave them.
// ---------------------------------------------------------------------------------------------------------------------

// Gives the bytes of a file, which must last until it is called again or the load ends. It returns NULL if it has none.
typedef const void *(*jostle_open_fn)(void *context, const char *path, size_t *size);

// What to take from a level, and from where. By default it picks what is plainly solid, and reads from the disk.
typedef struct {
    // The flags of `jostle import`, such as "--solid layer:Ground --spawn name:hero --grid".
    const char *flags;
    // Reads one level of an LDtk project, or one map of a Tiled world.
    const char *level;
    // Is asked for the level, and for each file that it refers to.
    jostle_open_fn open;
    void *context;
    uint32_t cookie;
    uint64_t reserved[8];
} jostle_level_def;

typedef struct {
    uint64_t id;
} jostle_level;

typedef struct {
    jostle_vec2 tile_size;
    // What was picked and skipped, and what the import may have got wrong, one line each.
    const char *notes;
    uint64_t reserved[8];
} jostle_level_info;

// The tile or object behind a piece or a spawn point. A string that it lacks is NULL, and an id -1.
typedef struct {
    // The name of the LDtk level, or of the map in a Tiled world.
    const char *level;
    const char *layer;
    const char *tileset;
    // The name of an object, or the identifier of an LDtk entity.
    const char *name;
    // Its class in Tiled, or the identifier of an LDtk entity or IntGrid value.
    const char *class_name;
    // For jostle_get_property: a name, its value, and so on, each ending in a zero, and then an empty name.
    const char *properties;
    // The id of the tile within its tileset, or the value of an IntGrid cell.
    int64_t tile_id;
    int64_t object_id;
    // The place of a tile in its layer. A merged piece gives its top left tile.
    int32_t column;
    int32_t row;
    uint64_t reserved[4];
} jostle_source;

// One box or slope of a level.
typedef struct {
    jostle_box place;
    jostle_slope slope;
    jostle_side one_way;
    bool sensor;
    // With --grid, a tile's global id in Tiled, and its IntGrid value or its id in LDtk. Otherwise 0.
    uint64_t user;
    jostle_source source;
    uint64_t reserved[4];
} jostle_piece;

// A place where the game puts something of its own.
typedef struct {
    // Its name or, failing that, its class or its layer's name.
    const char *name;
    // The position that the editor shows: an object's anchor, an entity's pivot, a cell's top left.
    jostle_vec2 position;
    // Its box before any rotation, which for a point has no size.
    jostle_box place;
    // Degrees clockwise around `position`.
    double rotation;
    jostle_source source;
    uint64_t reserved[4];
} jostle_spawn_point;

jostle_level_def jostle_default_level_def(void);

// Reads a level, and the files that it refers to. `def` may be NULL.
jostle_status jostle_load_level(const char *path, const jostle_level_def *def, jostle_level *level);

// What it has spawned stays.
jostle_status jostle_destroy_level(jostle_level level);

jostle_status jostle_get_level_info(jostle_level level, jostle_level_info *info);

// Lists every box and slope that is in no grid.
jostle_status jostle_get_pieces(jostle_level level, jostle_piece *pieces, size_t capacity, size_t *count);

// Lists what --spawn selected, in the order of the file.
jostle_status jostle_get_spawn_points(jostle_level level, jostle_spawn_point *points, size_t capacity, size_t *count);

// A custom property, or NULL. A string is given as it is, and any other value as JSON, such as "true" or "2.5".
const char *jostle_get_property(const jostle_source *source, const char *name);

// Adds a level's grids, and a static body for each of its pieces.
jostle_status jostle_spawn_level(jostle_world world, jostle_level level);

// Takes what is left of a level out of a world again.
jostle_status jostle_remove_level(jostle_world world, jostle_level level);

// Finds the piece behind a body, or the kind that fills a cell. It is JOSTLE_NOT_FOUND if that is of no level.
jostle_status jostle_find_piece(jostle_world world, jostle_id id, jostle_piece *piece);

// Finds the grid that --grid made of a layer.
jostle_status jostle_find_level_grid(jostle_world world, jostle_level level, const char *layer, jostle_grid *grid);

// ---------------------------------------------------------------------------------------------------------------------
// Saving and rewinding
//
// Snapshots and recordings are the same bytes in every language. They are handed over as lists of bytes.
// ---------------------------------------------------------------------------------------------------------------------

// A world at one moment, to go back to. It copies the bodies that are awake, and shares the rest with the world.
typedef struct {
    uint64_t id;
} jostle_checkpoint;

typedef struct {
    // The first tick that has differed from the recording so far, if it `has_differed`.
    uint64_t first_difference;
    bool has_differed;
    // Whether it has been played to where jostle_take_recording ended it.
    bool has_ended;
    // The jostle_step_version that made the recording.
    uint32_t step_version;
    uint64_t reserved[6];
} jostle_replay_info;

// A hash of all that decides the world's future, the same on every machine and in every language.
jostle_status jostle_hash(jostle_world world, uint64_t *hash);

// Says how two worlds differ in all that the hash covers, one line each. `size` counts the zero at the end.
jostle_status jostle_diff(jostle_world world, jostle_world other, char *text, size_t capacity, size_t *size);

// The world as bytes, for a file or the wire.
jostle_status jostle_snapshot(jostle_world world, void *bytes, size_t capacity, size_t *size);

// Makes the world in a snapshot, which has the same future as the original.
jostle_status jostle_load_snapshot(const void *bytes, size_t size, const jostle_world_def *def, jostle_world *world);

// Makes a checkpoint of an empty world, to be overwritten by jostle_save_checkpoint.
jostle_status jostle_create_checkpoint(jostle_checkpoint *checkpoint);

jostle_status jostle_destroy_checkpoint(jostle_checkpoint checkpoint);

// Notes the world as it is. That allocates nothing once the checkpoint has held a world as large.
jostle_status jostle_save_checkpoint(jostle_world world, jostle_checkpoint checkpoint);

// Becomes the world in a checkpoint, which may be of any world.
jostle_status jostle_restore(jostle_world world, jostle_checkpoint checkpoint);

// Starts a recording, in place of any under way: a snapshot, and then every edit and each step's hash.
jostle_status jostle_start_recording(jostle_world world);

// Hands over the next part of the recording, and goes on. The parts, joined, are the recording. A part whose size
// was asked for is kept as it is until it has been handed over.
jostle_status jostle_flush_recording(jostle_world world, void *bytes, size_t capacity, size_t *size);

// Ends the recording, and hands over all of it that was not flushed. Asking for its size ends it too.
jostle_status jostle_take_recording(jostle_world world, void *bytes, size_t capacity, size_t *size);

// Opens a recording at its start, as a world that can be read and copied, but that only jostle_step_replay changes.
// If it is `lenient`, it goes on past a tick that differs. The bytes are copied.
jostle_status jostle_open_replay(const void *bytes,
                                 size_t size,
                                 bool lenient,
                                 const jostle_world_def *def,
                                 jostle_world *world);

// Plays the next tick's edits and its step, and checks its hash. `stepped` is false if there was no step left.
jostle_status jostle_step_replay(jostle_world world, bool *stepped);

jostle_status jostle_get_replay_info(jostle_world world, jostle_replay_info *info);

// ---------------------------------------------------------------------------------------------------------------------
// Scene files
// ---------------------------------------------------------------------------------------------------------------------

// Makes the world in a scene file, or in a file that `jostle run --save` wrote.
jostle_status jostle_load_scene(const char *path, const jostle_world_def *def, jostle_world *world);

// Applies the scene's script for the next tick; call it once before each jostle_step. If a command fails, those
// before it have been applied. Snapshots and checkpoints do not hold the script.
jostle_status jostle_apply_script(jostle_world world);

// Finds the body that the scene gave a name.
jostle_status jostle_find_body(jostle_world world, const char *name, jostle_id *id);

#ifdef __cplusplus
}
#endif

#endif
