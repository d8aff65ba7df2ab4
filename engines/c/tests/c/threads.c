// Threads search in a world while another opens and closes its door, and at last destroys it under them.

#include "check.h"

#include <pthread.h>

enum { THREADS = 3, TOGGLES = 200 };

static NbWorld world;
static NbPathRequest request;
static pthread_barrier_t under_way;

static void *search_until_destroyed(void *unused) {
    NbSearch search;
    NbPath path;
    OK(nb_search_create(&search));
    OK(nb_path_create(&path));
    for (int round = 0;; round++) {
        NbStatus status = NB_STATUS_IDLE;
        const NbResult result = nb_search_run(search, world, &request, path, &status);
        if (result == NB_STALE_ID && round > 0) {
            break;
        }
        NbPathInfo info;
        OK(result);
        OK(nb_path_info(path, &info, sizeof info));
        REQUIRE(status == (info.waypoint_count > 0 ? NB_STATUS_FOUND : NB_STATUS_UNREACHABLE));
        // The main thread's error is not this one's.
        REQUIRE(nb_error_message()[0] == 0);
        if (round == 0) {
            pthread_barrier_wait(&under_way);
        }
    }
    OK(nb_path_destroy(path));
    OK(nb_search_destroy(search));
    return unused;
}

int main(int argc, char **argv) {
    NbMapOptions options;
    NbMap map;
    NbObstacle door;
    REQUIRE(argc == 2);
    OK(nb_map_options_init(&options, sizeof options));
    OK(nb_map_open(argv[1], &options, &map));
    OK(nb_world_create(map, &world));
    REQUIRE(nb_world_find_obstacle(world, "Back", &door) == NB_NOT_FOUND);
    OK(nb_world_find_obstacle(world, "Front", &door));
    OK(nb_path_request_init(&request, sizeof request));
    OK(nb_map_find_agent(map, "drone", &request.agent));
    OK(nb_map_find_marker(map, "Spawn", &request.from));
    OK(nb_map_find_marker(map, "LivingRoomSpot", &request.to));

    pthread_t threads[THREADS];
    REQUIRE(pthread_barrier_init(&under_way, NULL, THREADS + 1) == 0);
    for (int index = 0; index < THREADS; index++) {
        REQUIRE(pthread_create(&threads[index], NULL, search_until_destroyed, NULL) == 0);
    }
    pthread_barrier_wait(&under_way);
    for (int toggle = 0; toggle < TOGGLES; toggle++) {
        OK(nb_world_open(world, door));
        OK(nb_world_close(world, door));
    }
    OK(nb_world_destroy(world));
    for (int index = 0; index < THREADS; index++) {
        REQUIRE(pthread_join(threads[index], NULL) == 0);
    }
    OK(nb_map_destroy(map));
    puts("Threads shared a world");
    return 0;
}
