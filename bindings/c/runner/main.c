// `jostle run FILE --ticks N --log F` and `jostle replay FILE`, through the C library. Each prints the last hash.

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jostle.h>

static const char USAGE[] = "run run FILE [--ticks N] [--log F], or run replay FILE";

static void fail(const char *what, const char *why) {
    fprintf(stderr, "error: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static void check(jostle_status status) {
    if (status == JOSTLE_OK) return;
    fprintf(stderr, "error: %s\n", jostle_last_error());
    exit(EXIT_FAILURE);
}

static uint64_t hash_of(jostle_world world) {
    uint64_t hash;
    check(jostle_hash(world, &hash));
    return hash;
}

static jostle_world run(const char *path, uint64_t ticks, const char *log_path) {
    jostle_world world;
    check(jostle_load_scene(path, NULL, &world));
    FILE *log = log_path ? fopen(log_path, "w") : NULL;
    if (log_path && !log) fail(log_path, strerror(errno));
    while (ticks-- > 0) {
        check(jostle_apply_script(world));
        check(jostle_step(world));
        if (!log) continue;
        jostle_world_info info;
        check(jostle_get_world_info(world, &info));
        fprintf(log, "{\"tick\":%" PRIu64 ",\"hash\":\"%016" PRIx64 "\"}\n", info.tick, hash_of(world));
    }
    if (log && (ferror(log) || fclose(log) != 0)) fail(log_path, strerror(errno));
    return world;
}

static jostle_world replay(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0) fail(path, strerror(errno));
    rewind(file);
    char *bytes = malloc((size_t)size + 1);
    if (!bytes || fread(bytes, 1, (size_t)size, file) != (size_t)size) fail(path, strerror(errno));
    fclose(file);

    jostle_world world;
    check(jostle_open_replay(bytes, (size_t)size, false, NULL, &world));
    free(bytes);
    for (bool stepped = true; stepped;) check(jostle_step_replay(world, &stepped));
    return world;
}

int main(int count, char **arguments) {
    const char *path = NULL, *ticks = "600", *log = NULL;
    for (int index = 2; index < count; index++) {
        bool has_value = index + 1 < count;
        if (has_value && strcmp(arguments[index], "--ticks") == 0) ticks = arguments[++index];
        else if (has_value && strcmp(arguments[index], "--log") == 0) log = arguments[++index];
        else if (path || arguments[index][0] == '-') fail("usage", USAGE);
        else path = arguments[index];
    }
    if (!path || !*ticks || ticks[strspn(ticks, "0123456789")]) fail("usage", USAGE);
    bool is_replay = strcmp(arguments[1], "replay") == 0;
    if (!is_replay && strcmp(arguments[1], "run") != 0) fail("usage", USAGE);

    jostle_world world = is_replay ? replay(path) : run(path, strtoull(ticks, NULL, 10), log);
    printf("%016" PRIx64 "\n", hash_of(world));
    check(jostle_destroy_world(world));
}
