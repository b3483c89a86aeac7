// Built programs rely on each struct's size and on the places of its fields, here on a 64-bit machine.
// So lines may only be added: a new field goes after the last that is named here, out of `reserved`.

#include <jostle.h>

#define FROZEN(type, size, last, offset) _Static_assert(sizeof(type) == size && offsetof(type, last) == offset, #type)

FROZEN(jostle_vec2, 16, y, 8);
FROZEN(jostle_box, 32, size, 16);
FROZEN(jostle_world_def, 200, cookie, 68);
FROZEN(jostle_world, 8, id, 0);
FROZEN(jostle_world_info, 248, is_recording, 112);
FROZEN(jostle_chase, 88, around, 48);
FROZEN(jostle_body_def, 512, cookie, 316);
FROZEN(jostle_body_state, 192, is_suspended, 125);
FROZEN(jostle_contact, 64, side, 32);
FROZEN(jostle_filter, 96, cookie, 24);
FROZEN(jostle_hit, 96, side, 56);
FROZEN(jostle_nearby, 48, distance, 16);
FROZEN(jostle_move, 256, hit_count, 208);
FROZEN(jostle_event, 112, fraction, 72);
FROZEN(jostle_grid_info, 128, kind_count, 72);
FROZEN(jostle_cell, 12, row, 8);
FROZEN(jostle_rect, 16, rows, 12);
FROZEN(jostle_fill, 20, kind, 16);
FROZEN(jostle_level_def, 104, cookie, 32);
FROZEN(jostle_level, 8, id, 0);
FROZEN(jostle_level_info, 88, notes, 16);
FROZEN(jostle_source, 104, row, 68);
FROZEN(jostle_piece, 192, source, 56);
FROZEN(jostle_spawn_point, 200, source, 64);
FROZEN(jostle_checkpoint, 8, id, 0);
FROZEN(jostle_replay_info, 64, step_version, 12);
