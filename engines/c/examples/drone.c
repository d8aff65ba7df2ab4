// Flies a drone from the yard to the kitchen of the house. It opens the doors on its way, and finds another way when
// a crate lands in front of it.
//
//     navbake bake fixtures/house.glb -o house.navmap --flyer drone:0.3
//     drone house.navmap

#include <navbake.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_WAYPOINTS = 64, NODES_PER_FRAME = 75 };

static void check(NbResult result) {
    if (result != NB_OK) {
        fprintf(stderr, "error: %s\n", nb_error_message());
        exit(EXIT_FAILURE);
    }
}

// A game would take one step in each frame. Returns the number of waypoints.
static int32_t plan(NbSearch search, NbWorld world, const NbPathRequest *request, NbPath path,
                    NbWaypointInfo *waypoints) {
    NbStatus status = NB_STATUS_SEARCHING;
    int frames = 0;
    check(nb_search_start(search, world, request));
    for (; status == NB_STATUS_SEARCHING; frames++) {
        check(nb_search_advance(search, NODES_PER_FRAME, path, &status));
    }
    if (status != NB_STATUS_FOUND) {
        fprintf(stderr, "error: no path, with the status %d\n", status);
        exit(EXIT_FAILURE);
    }

    NbPathInfo info;
    int32_t count = 0;
    check(nb_path_info(path, &info, sizeof info));
    check(nb_path_waypoints(path, waypoints, sizeof *waypoints, MOST_WAYPOINTS, &count));
    printf("Found a path of %.1f m in %d frames\n", (double)info.length, frames);
    return count;
}

static void drop_crate(NbWorld world, NbVec3 from, NbVec3 to) {
    NbShape shape;
    NbObstacle crate;
    check(nb_shape_init(&shape, sizeof shape));
    shape.size = (NbVec3){0.8F, 0.8F, 0.8F};
    shape.pose.position = (NbVec3){(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
    check(nb_world_add(world, &shape, &crate));
    puts("A crate lands in the way");
}

static void open_door(NbWorld world, NbObstacle door) {
    NbObstacleInfo info;
    check(nb_world_obstacle_info(world, door, &info, sizeof info));
    check(nb_world_open(world, door));
    printf("Opened %s\n", info.name);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: drone house.navmap\n", stderr);
        return EXIT_FAILURE;
    }

    NbMapOptions options;
    NbMap map;
    NbWorld world;
    NbSearch search;
    NbPath path;
    check(nb_map_options_init(&options, sizeof options));
    check(nb_map_open(argv[1], &options, &map));
    check(nb_world_create(map, &world));
    check(nb_search_create(&search));
    check(nb_path_create(&path));

    NbPathRequest request;
    check(nb_path_request_init(&request, sizeof request));
    check(nb_map_find_agent(map, "drone", &request.agent));
    check(nb_map_find_marker(map, "Spawn", &request.from));
    check(nb_map_find_marker(map, "KitchenSpot", &request.to));
    check(nb_filter_create(map, &request.filter));
    check(nb_filter_allow_all_doors(request.filter));

    NbWaypointInfo waypoints[MOST_WAYPOINTS];
    int32_t count = plan(search, world, &request, path, waypoints);
    drop_crate(world, waypoints[0].position, waypoints[1].position);

    for (int32_t next = 0; next < count; next++) {
        NbBool is_clear = 0;
        check(nb_path_is_clear(path, &is_clear));
        if (!is_clear) {
            count = plan(search, world, &request, path, waypoints);
            next = 0;
        }
        request.from = waypoints[next].position;
        printf("  at %5.2f %5.2f %5.2f\n", (double)request.from.x, (double)request.from.y, (double)request.from.z);
        if (waypoints[next].door.number != 0) {
            open_door(world, waypoints[next].door);
        }
    }

    NbSector sector;
    NbSectorInfo room;
    check(nb_world_sector_at(world, request.from, &sector));
    check(nb_map_sector_info(map, sector, &room, sizeof room));
    printf("Arrived in the %s\n", room.name);

    check(nb_filter_destroy(request.filter));
    check(nb_path_destroy(path));
    check(nb_search_destroy(search));
    check(nb_world_destroy(world));
    check(nb_map_destroy(map));
    return EXIT_SUCCESS;
}
