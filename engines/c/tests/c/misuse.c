// Calls every function with each mistake that it can be given, one at a time, and then rightly.
//
// Each call is written once. The macros around its arguments count, and the one whose turn it is spoils its argument.

#include "check.h"

#include <math.h>
#include <string.h>

enum { ROOM = 1 << 18, FILLER = 0x5a };

// All answers go here, so that it shows if a call that failed wrote any.
static union {
    uint8_t bytes[ROOM];
    NbBotInfo aligned;
} answers;
static uint8_t untouched[ROOM];
static int32_t count;
static int64_t byte_count;

static NbMap map, other_map;
static NbWorld world, other_world;
static NbCrowd crowd, other_crowd;
static NbAgent guard;
static NbFilter filter, other_filter;
static NbSearch search;
static NbPath path;
static NbField field;

static int turn, seen, mistakes;
static NbResult expected;

static int spoils(NbResult result) {
    if (seen++ != turn) {
        return 0;
    }
    expected = result;
    return 1;
}

// The slot of a destroyed object can hold another by now, so an id that differs only in its serial is a stale one.
static uint64_t spoiled_id(uint64_t id) {
    const int is_null = spoils(NB_STALE_ID);
    const int is_stale = spoils(NB_STALE_ID);
    return is_null ? 0 : id ^ (uint64_t)is_stale << 63;
}

static const void *spoiled_options(const void *options) {
    static const uint64_t zeros[32];
    static NbMapOptions map_options;
    static NbShape shape;
    OK(nb_map_options_init(&map_options, sizeof map_options));
    OK(nb_shape_init(&shape, sizeof shape));
    const int is_map_options = memcmp(options, &map_options, sizeof(NbHeader)) == 0;
    const void *of_another_type = is_map_options ? (const void *)&shape : (const void *)&map_options;
    const void *wrong[] = {NULL, zeros, untouched, of_another_type};
    for (int index = 0; index < 4; index++) {
        options = spoils(index == 0 ? NB_NULL_POINTER : NB_UNINITIALIZED) ? wrong[index] : options;
    }
    return options;
}

static int32_t spoiled_size(size_t size) {
    const int is_small = spoils(NB_INVALID_ARGUMENT);
    const int is_large = spoils(NB_UNSUPPORTED);
    return is_small ? 4 : (int32_t)size + 8 * is_large;
}

static int32_t spoiled_capacity(int32_t capacity) {
    const int is_short = spoils(NB_SHORT_BUFFER);
    const int is_negative = spoils(NB_INVALID_ARGUMENT);
    return is_negative ? -1 : capacity * !is_short;
}

#define POINTER(pointer) (spoils(NB_NULL_POINTER) ? NULL : (pointer))
#define TEXT(text) (spoils(NB_INVALID_ARGUMENT) ? "\xff" : POINTER(text))
#define NAME(name) (spoils(NB_NOT_FOUND) ? "Nobody" : TEXT(name))
#define LENGTH(length) (spoils(NB_INVALID_ARGUMENT) ? NAN : (length))
#define ID(Type, object) ((Type){spoiled_id((object).id)})
#define OPTIONS(options) spoiled_options(&(options))
#define OUT POINTER((void *)&answers)
#define INFO(Type) OUT, spoiled_size(sizeof(Type))
#define CAPACITY(Type) spoiled_capacity(ROOM / sizeof(Type))
#define LIST(Type) INFO(Type), CAPACITY(Type), POINTER(&count)
#define BYTES OUT, CAPACITY(uint8_t), POINTER(&byte_count)
#define INIT(options) POINTER(&(options)), spoiled_size(sizeof(options))
// The id of a thing in a map, a world or a crowd: of another owner, all zeros, and with a number that names nothing.
#define PART(Type, part, other)                                                                                        \
    (spoils(NB_FOREIGN_ID) ? (Type){other, (part).number}                                                              \
     : spoils(NB_STALE_ID) ? (Type){{0}, 0}                                                                            \
     : spoils(NB_STALE_ID) ? with_##Type(part)                                                                         \
                           : (part))
#define WITH_BAD_NUMBER(Type)                                                                                          \
    static Type with_##Type(Type part) {                                                                               \
        part.number = 999;                                                                                             \
        return part;                                                                                                   \
    }
WITH_BAD_NUMBER(NbAgent)
WITH_BAD_NUMBER(NbSector)
WITH_BAD_NUMBER(NbObstacle)
WITH_BAD_NUMBER(NbTraversal)
WITH_BAD_NUMBER(NbBot)

#define MAP ID(NbMap, map)
#define WORLD ID(NbWorld, world)
#define CROWD ID(NbCrowd, crowd)
#define FILTER ID(NbFilter, filter)
#define SEARCH ID(NbSearch, search)
#define PATH ID(NbPath, path)
#define FIELD ID(NbField, field)
#define GUARD PART(NbAgent, guard, other_map)
#define OBSTACLE(obstacle) PART(NbObstacle, obstacle, other_world)
#define TRAVERSAL(traversal) PART(NbTraversal, traversal, other_world)
#define BOT(bot) PART(NbBot, bot, other_crowd)

static const NbVec3 yard = {5, -0.15F, 12.5F}, porch = {5, 0, 8.6F}, hall = {4.4F, 0, 4};

// What the objects hold, as far as a game can tell. Those that are not there leave zeros.
typedef struct State {
    uint8_t save[4096];
    NbVec3 bot[2];
    int32_t bots;
    NbPathInfo path;
    NbReading reading;
    float distance;
} State;

static void observe(State *state) {
    NbBotInfo bots[4];
    int64_t length = 0;
    memset(state, 0, sizeof *state);
    REQUIRE(nb_world_save(world, state->save, sizeof state->save, &length) != NB_SHORT_BUFFER);
    if (nb_crowd_bots(crowd, bots, sizeof *bots, 4, &state->bots) == NB_OK && state->bots > 0) {
        state->bot[0] = bots[0].position;
        state->bot[1] = bots[0].velocity;
    }
    nb_path_info(path, &state->path, sizeof state->path);
    nb_field_at(field, yard, &state->reading, &state->distance);
}

static State before, after;
static char old_message[256];

static void begin_turn(void) {
    observe(&before);
    memset(&answers, FILLER, sizeof answers);
    // No other error has this message, so a call that sets none is caught.
    NbAgent agent;
    nb_map_find_agent(other_map, "the old message", &agent);
    snprintf(old_message, sizeof old_message, "%s", nb_error_message());
    seen = 0;
    expected = NB_OK;
}

// True if there may be more mistakes to make.
static int end_turn(NbResult result, const char *call, int line) {
    if (result != expected) {
        fprintf(stderr, "mistake %d gave %d, not %d\n", turn, result, expected);
    }
    require(result == expected, call, line);
    if (expected == NB_OK) {
        return 0;
    }
    require(strcmp(nb_error_message(), old_message) != 0 && nb_error_message()[0] != 0, "no message", line);
    require(memcmp(answers.bytes, untouched, ROOM) == 0, "it wrote an answer", line);
    observe(&after);
    require(memcmp((const uint8_t *)&before, (const uint8_t *)&after, sizeof before) == 0, "it made a change", line);
    mistakes++;
    turn++;
    return 1;
}

#define TRY(call) for (turn = 0; begin_turn(), end_turn(call, #call, __LINE__);)
#define TAKE(answer) memcpy(&(answer), &answers, sizeof(answer))

// A mistake in a member of some options. The call must fail so, and the member is put back.
#define TRY_WITH(member, value, result, call)                                                                          \
    do {                                                                                                               \
        uint8_t kept[sizeof(member)];                                                                                  \
        memcpy(kept, &(member), sizeof kept);                                                                          \
        (member) = (value);                                                                                            \
        turn = -1;                                                                                                     \
        begin_turn();                                                                                                  \
        expected = (result);                                                                                           \
        end_turn(call, #member, __LINE__);                                                                             \
        memcpy(&(member), kept, sizeof kept);                                                                          \
    } while (0)

static void try_maps(const char *file) {
    NbMapOptions options;
    OK(nb_map_options_init(&options, sizeof options));
    OK(nb_map_open(file, &options, &other_map));
    TRY(nb_map_options_init(INIT(options))) {}
    TRY_WITH(options.axes.x, 6, NB_INVALID_ARGUMENT, nb_map_open(file, &options, OUT));
    TRY_WITH(options.axes.x, NB_AXIS_MINUS_Y, NB_INVALID_ARGUMENT, nb_map_open(file, &options, OUT));
    TRY_WITH(options.axes.units_per_metre, 0, NB_INVALID_ARGUMENT, nb_map_open(file, &options, OUT));
    TRY_WITH(options.header.size, 16, NB_UNINITIALIZED, nb_map_open(file, &options, OUT));
    TRY(nb_map_open(spoils(NB_IO_ERROR) ? "no such file" : TEXT(file), OPTIONS(options), OUT)) {}
    TAKE(map);
    TRY(nb_map_info(MAP, INFO(NbMapInfo))) {}
    TRY(nb_map_agents(MAP, LIST(NbAgentInfo))) {}
    TRY(nb_map_markers(MAP, LIST(NbMarkerInfo))) {}
    TRY(nb_map_sectors(MAP, LIST(NbSectorInfo))) {}
    TRY(nb_map_find_marker(MAP, NAME("Spawn"), OUT)) {}
    TRY(nb_map_find_agent(MAP, NAME("guard"), OUT)) {}
    TAKE(guard);
    TRY(nb_map_main_point(MAP, GUARD, OUT)) {}
    NbSector sector;
    TRY(nb_map_find_sector(MAP, NAME("Hall"), OUT)) {}
    TAKE(sector);
    TRY(nb_map_sector_info(MAP, PART(NbSector, sector, other_map), INFO(NbSectorInfo))) {}
}

static void try_worlds(void) {
    static uint8_t save[4096];
    NbWorld restored;
    TRY(nb_world_create(MAP, OUT)) {}
    TAKE(world);
    TRY(nb_world_copy(WORLD, OUT)) {}
    TAKE(other_world);
    TRY(nb_world_state_hash(WORLD, OUT)) {}
    TRY(nb_world_save(WORLD, BYTES)) {}
    TAKE(save);
    TRY(nb_world_restore(MAP, POINTER(save), spoils(NB_BAD_DATA) ? byte_count - 1 : byte_count, OUT)) {}
    TAKE(restored);
    TRY(nb_world_losses(WORLD, INFO(NbLossInfo), 1, POINTER(&count))) {}
    TRY(nb_world_destroy(ID(NbWorld, restored))) {}
}

static void try_changes(void) {
    NbShape shape;
    NbObstacle door, crate;
    TRY(nb_shape_init(INIT(shape))) {}
    shape.size = (NbVec3){1, 1, 1};
    shape.pose.position = (NbVec3){1, 0, 12};
    TRY(nb_world_obstacles(WORLD, LIST(NbObstacleInfo))) {}
    TRY(nb_world_find_obstacle(WORLD, NAME("Front"), OUT)) {}
    TAKE(door);
    TRY(nb_world_close(WORLD, OBSTACLE(door))) {}
    TRY(nb_world_open(WORLD, OBSTACLE(door))) {}
    TRY_WITH(shape.kind, -1, NB_INVALID_ARGUMENT, nb_world_add(world, &shape, OUT));
    TRY_WITH(shape.kind, NB_SHAPE_KIND_COPY, NB_STALE_ID, nb_world_add(world, &shape, OUT));
    TRY_WITH(shape.size.x, -1, NB_INVALID_ARGUMENT, nb_world_add(world, &shape, OUT));
    TRY_WITH(shape.pose.rotation.w, 0, NB_INVALID_ARGUMENT, nb_world_add(world, &shape, OUT));
    TRY(nb_world_carve(WORLD, OPTIONS(shape), OUT)) {}
    TRY(nb_world_paint(WORLD, TEXT("Mud"), OPTIONS(shape), OUT)) {}
    TRY(nb_world_areas(WORLD, LIST(NbAreaInfo))) {}
    TRY(nb_world_add(WORLD, OPTIONS(shape), OUT)) {}
    TAKE(crate);
    TRY(nb_world_obstacle_info(WORLD, OBSTACLE(crate), INFO(NbObstacleInfo))) {}
    TRY(nb_world_move(WORLD, spoils(NB_INVALID_ARGUMENT) ? door : OBSTACLE(crate), shape.pose)) {}
    TRY(nb_world_remove(WORLD, OBSTACLE(crate))) {}
    REQUIRE(nb_world_remove(world, crate) == NB_STALE_ID);

    NbChange changes[2];
    NbBatch batch;
    TRY(nb_change_init(INIT(changes[0]))) {}
    changes[0].shape = &shape;
    changes[1] = changes[0];
    changes[1].kind = NB_CHANGE_KIND_OPEN;
    changes[1].obstacle = door;
    TRY_WITH(changes[1].obstacle, crate, NB_STALE_ID, nb_world_apply(world, changes, 2, OUT, 2, &count));
    TRY_WITH(changes[1].obstacle.world, other_world, NB_FOREIGN_ID, nb_world_apply(world, changes, 2, OUT, 2, &count));
    TRY_WITH(changes[1].header.cookie, 0, NB_UNINITIALIZED, nb_world_apply(world, changes, 2, OUT, 2, &count));
    TRY_WITH(changes[1].kind, 7, NB_INVALID_ARGUMENT, nb_world_apply(world, changes, 2, OUT, 2, &count));
    TRY_WITH(changes[0].kind, NB_CHANGE_KIND_PAINT, NB_NULL_POINTER, nb_batch_create(world, changes, 2, OUT));
    TRY(nb_world_apply(WORLD, OPTIONS(changes), 2, OUT, CAPACITY(NbObstacle), POINTER(&count))) {}
    TRY(nb_batch_create(WORLD, OPTIONS(changes), 2, OUT)) {}
    TAKE(batch);
    TRY(nb_batch_advance(ID(NbBatch, batch), 1, OUT)) {}
    TRY(nb_batch_commit(ID(NbBatch, batch), OUT, CAPACITY(NbObstacle), POINTER(&count))) {}
    REQUIRE(nb_batch_commit(batch, &crate, 1, &count) == NB_STALE_ID);
    TRY(nb_batch_destroy(ID(NbBatch, batch))) {}
}

static void try_traversals_and_filters(void) {
    NbTraversalOptions options;
    NbTraversal lift;
    const char *agents[] = {"guard"};
    TRY(nb_traversal_options_init(INIT(options))) {}
    options.kind = "lift";
    options.agents = agents;
    options.agent_count = 1;
    TRY_WITH(options.kind, NULL, NB_NULL_POINTER, nb_world_add_traversal(world, &options, OUT));
    TRY_WITH(options.agents, NULL, NB_NULL_POINTER, nb_world_add_traversal(world, &options, OUT));
    TRY_WITH(agents[0], "Nobody", NB_INVALID_ARGUMENT, nb_world_add_traversal(world, &options, OUT));
    TRY(nb_world_add_traversal(WORLD, OPTIONS(options), OUT)) {}
    TAKE(lift);
    TRY(nb_world_traversals(WORLD, LIST(NbTraversalInfo))) {}
    TRY(nb_world_leaps(WORLD, GUARD, INFO(NbTraversalInfo), 1, POINTER(&count))) {}
    TRY(nb_world_switch_traversal(WORLD, TRAVERSAL(lift), 0)) {}
    TRY(nb_world_traversal_info(WORLD, TRAVERSAL(lift), INFO(NbTraversalInfo))) {}
    TRY(nb_world_remove_traversal(WORLD, TRAVERSAL(lift))) {}

    OK(nb_filter_create(other_map, &other_filter));
    TRY(nb_filter_create(MAP, OUT)) {}
    TAKE(filter);
    TRY(nb_filter_allow_door(FILTER, spoils(NB_NOT_FOUND) ? "Crate" : NAME("HallWindow"))) {}
    TRY(nb_filter_allow_all_doors(FILTER)) {}
    TRY(nb_filter_allow_traversal(FILTER, TEXT("lift"))) {}
    TRY(nb_filter_allow_all_traversals(FILTER)) {}
    TRY(nb_filter_set_cost(FILTER, TEXT("Mud"), LENGTH(2))) {}
    TRY(nb_filter_forbid(FILTER, TEXT("Lava"))) {}
}

static void try_queries(void) {
    NbDrawRequest draw;
    TRY(nb_world_is_free(WORLD, GUARD, yard, OUT)) {}
    TRY(nb_world_nearest_free(WORLD, GUARD, yard, LENGTH(1), OUT)) {}
    TRY(nb_world_line_of_sight(WORLD, GUARD, yard, porch, OUT)) {}
    TRY(nb_world_ray_cast(WORLD, hall, yard, INFO(NbHitInfo))) {}
    TRY(nb_world_floor(WORLD, GUARD, yard, OUT)) {}
    TRY(nb_world_slide(WORLD, GUARD, yard, hall, OUT)) {}
    TRY(nb_world_wall(WORLD, GUARD, hall, LENGTH(3), INFO(NbWallInfo))) {}
    TRY(nb_world_sector_at(WORLD, hall, OUT)) {}
    TRY(nb_draw_request_init(INIT(draw))) {}
    draw.bounds = (NbBox){{4, -1, 3}, {5, 1, 4}};
    TRY_WITH(draw.layer, 4, NB_INVALID_ARGUMENT, nb_world_draw(world, &draw, LIST(NbDrawInfo)));
    TRY_WITH(draw.layer, NB_LAYER_FREE_SPACE, NB_STALE_ID, nb_world_draw(world, &draw, LIST(NbDrawInfo)));
    TRY(nb_world_draw(WORLD, OPTIONS(draw), LIST(NbDrawInfo))) {}
}

static void try_searches(void) {
    NbPathRequest request;
    NbShape shape;
    NbSector sector;
    OK(nb_shape_init(&shape, sizeof shape));
    OK(nb_map_find_sector(map, "Kitchen", &sector));
    TRY(nb_search_create(OUT)) {}
    TAKE(search);
    TRY(nb_path_create(OUT)) {}
    TAKE(path);
    TRY(nb_path_request_init(INIT(request))) {}
    request.agent = guard;
    request.filter = filter;
    request.from = yard;
    request.to = hall;
    TRY(nb_search_run(SEARCH, WORLD, OPTIONS(request), PATH, OUT)) {}
    TRY_WITH(request.agent.map, other_map, NB_FOREIGN_ID, nb_search_run(search, world, &request, path, OUT));
    TRY_WITH(request.filter, other_filter, NB_FOREIGN_ID, nb_search_run(search, world, &request, path, OUT));
    TRY_WITH(request.filter.id, world.id, NB_STALE_ID, nb_search_run(search, world, &request, path, OUT));
    TRY_WITH(request.goal_count, 1, NB_NULL_POINTER, nb_search_run(search, world, &request, path, OUT));
    TRY_WITH(request.snap, -2, NB_INVALID_ARGUMENT, nb_search_run(search, world, &request, path, OUT));
    TRY(nb_path_info(PATH, INFO(NbPathInfo))) {}
    TRY(nb_path_waypoints(PATH, LIST(NbWaypointInfo))) {}
    TRY(nb_path_is_clear(PATH, OUT)) {}
    TRY(nb_path_cost_now(PATH, OUT)) {}
    TRY(nb_search_start(SEARCH, WORLD, OPTIONS(request))) {}
    TRY(nb_search_advance(SEARCH, 1, PATH, OUT)) {}
    TRY(nb_search_cancel(SEARCH)) {}
    TRY(nb_world_is_reachable(WORLD, OPTIONS(request), OUT)) {}
    TRY(nb_world_would_cut(WORLD, OPTIONS(request), OPTIONS(shape), OUT)) {}
    TRY(nb_world_random_point(WORLD, OPTIONS(request), LENGTH(2), 1, OUT)) {}
    TRY(nb_world_random_point_in(WORLD, OPTIONS(request), PART(NbSector, sector, other_map), 1, OUT)) {}
    TRY(nb_world_sector_route(WORLD, OPTIONS(request), LIST(NbRouteInfo))) {}

    NbCoverRequest cover;
    TRY(nb_cover_request_init(INIT(cover))) {}
    cover.agent = guard;
    cover.from = hall;
    cover.within = 2;
    TRY_WITH(cover.from.x, 500, NB_BLOCKED, nb_search_cover(search, world, &cover, INFO(NbCoverInfo), 2, &count));
    TRY(nb_search_cover(SEARCH, WORLD, OPTIONS(cover), INFO(NbCoverInfo), 2, POINTER(&count))) {}
}

static void run_work(void *context, NbWork work) {
    OK(nb_work_run(work));
    *(NbWork *)context = work;
    REQUIRE(nb_crowd_tick(crowd, 1) == NB_BUSY);
    REQUIRE(nb_world_destroy(world) == NB_BUSY);
    REQUIRE(nb_field_destroy(field) == NB_BUSY);
}

static void try_crowds_and_fields(void) {
    NbFieldRequest request;
    NbField loose;
    OK(nb_crowd_create(world, &other_crowd));
    TRY(nb_crowd_create(WORLD, OUT)) {}
    TAKE(crowd);
    TRY(nb_field_create(WORLD, OUT)) {}
    TAKE(loose);
    TRY(nb_field_create_for_crowd(CROWD, OUT)) {}
    TAKE(field);
    TRY(nb_field_request_init(INIT(request))) {}
    request.agent = guard;
    request.sources = &porch;
    request.source_count = 1;
    TRY(nb_field_start(FIELD, OPTIONS(request))) {}
    TRY(nb_field_advance(FIELD, UINT32_MAX, OUT)) {}
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the pointer itself is what is kept.
    TRY_WITH(request.sources, NULL, NB_NULL_POINTER, nb_field_start(field, &request));
    TRY_WITH(request.metric, 2, NB_INVALID_ARGUMENT, nb_field_start(field, &request));
    TRY_WITH(request.limit, NAN, NB_INVALID_ARGUMENT, nb_field_start(field, &request));
    TRY_WITH(request.filter, other_filter, NB_FOREIGN_ID, nb_field_start(field, &request));
    TRY(nb_field_is_stale(FIELD, OUT)) {}
    TRY(nb_field_at(FIELD, yard, OUT, OUT)) {}
    TRY(nb_field_step(FIELD, yard, INFO(NbStepInfo))) {}
    TRY(nb_field_away(FIELD, yard, OUT)) {}
    TRY(nb_field_waypoints(FIELD, yard, LIST(NbWaypointInfo))) {}

    NbBotOptions options;
    NbBot bot;
    NbBotInfo info;
    NbWork work;
    TRY(nb_bot_options_init(INIT(options))) {}
    options.agent = guard;
    TRY_WITH(options.motion, 3, NB_INVALID_ARGUMENT, nb_crowd_add(crowd, &options, yard, OUT));
    TRY_WITH(options.priority, 3, NB_INVALID_ARGUMENT, nb_crowd_add(crowd, &options, yard, OUT));
    TRY_WITH(options.acceleration, 0, NB_INVALID_ARGUMENT, nb_crowd_add(crowd, &options, yard, OUT));
    TRY(nb_crowd_add(CROWD, OPTIONS(options), yard, OUT)) {}
    TAKE(bot);
    TRY(nb_crowd_set_options(CROWD, BOT(bot), OPTIONS(options))) {}
    TRY(nb_crowd_set_budget(CROWD, 5000)) {}
    TRY(nb_crowd_place(CROWD, BOT(bot), yard, ((NbVec3){LENGTH(0), 0, 0}))) {}
    TRY(nb_crowd_set_target(CROWD, BOT(bot), ((NbVec3){LENGTH(8), 0, 4.8F}))) {}
    TRY(nb_crowd_tick(CROWD, LENGTH(0.5F))) {}
    TRY(nb_crowd_waypoints(CROWD, BOT(bot), LIST(NbWaypointInfo))) {}
    TRY(nb_crowd_state_hash(CROWD, OUT)) {}
    TRY(nb_crowd_stop(CROWD, BOT(bot))) {}
    TRY(nb_crowd_follow_field(CROWD, BOT(bot), spoils(NB_FOREIGN_ID) ? loose : FIELD)) {}
    TRY(nb_crowd_tick_on(CROWD, LENGTH(8), POINTER(run_work), &work)) {}
    REQUIRE(nb_work_run(work) == NB_STALE_ID);
    TRY(nb_crowd_bots(CROWD, LIST(NbBotInfo))) {}
    TRY(nb_crowd_bot_info(CROWD, BOT(bot), INFO(NbBotInfo))) {}
    TAKE(info);
    REQUIRE(info.state == NB_BOT_STATE_ARRIVED && fabsf(info.position.z - porch.z) < 0.5F);
    TRY(nb_crowd_remove(CROWD, BOT(bot))) {}
    REQUIRE(nb_crowd_stop(crowd, bot) == NB_STALE_ID);
    TRY(nb_field_destroy(ID(NbField, loose))) {}
}

static NbBool go_on(void *context, NbStage stage, float fraction) {
    REQUIRE(nb_scene_destroy(*(NbScene *)context) == NB_BUSY);
    return stage >= NB_STAGE_PLAN && fraction >= 0;
}

static NbBool cancel(void *context, NbStage stage, float fraction) {
    return stage == NB_STAGE_PLAN && go_on(context, stage, fraction);
}

static void try_baking(void) {
    NbSceneOptions scene_options;
    NbScene scene;
    TRY(nb_scene_options_init(INIT(scene_options))) {}
    TRY(nb_scene_create(OPTIONS(scene_options), OUT)) {}
    TAKE(scene);

    const NbVec3 corners[] = {{0, 0, 0}, {4, 0, 0}, {0, 0, 4}};
    const uint32_t indices[] = {0, 1, 2};
    NbNode node;
    TRY(nb_node_init(INIT(node))) {}
    node.name = "Road";
    node.area = "Road";
    node.mesh = (NbMesh){corners, indices, 3, sizeof *corners, 3, sizeof *indices};
    TRY_WITH(node.tag, 8, NB_INVALID_ARGUMENT, nb_scene_add_node(scene, &node));
    TRY_WITH(node.name, NULL, NB_NULL_POINTER, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.vertices, NULL, NB_NULL_POINTER, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.indices, NULL, NB_NULL_POINTER, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.vertex_count, -1, NB_INVALID_ARGUMENT, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.vertex_stride, 0, NB_INVALID_ARGUMENT, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.index_count, 2, NB_INVALID_ARGUMENT, nb_scene_add_node(scene, &node));
    TRY_WITH(node.mesh.index_size, 1, NB_INVALID_ARGUMENT, nb_scene_add_node(scene, &node));
    TRY(nb_scene_add_node(ID(NbScene, scene), OPTIONS(node))) {}
    TRY(nb_scene_add_marker(ID(NbScene, scene), TEXT("Spawn"), corners[0])) {}
    TRY(nb_scene_add_start(ID(NbScene, scene), TEXT("Start"), corners[1])) {}

    NbTraversalOptions ladder;
    NbAgentOptions agent;
    OK(nb_traversal_options_init(&ladder, sizeof ladder));
    ladder.kind = "ladder";
    ladder.to = (NbVec3){0, 500, 0};
    TRY(nb_scene_add_traversal(ID(NbScene, scene), OPTIONS(ladder))) {}
    TRY(nb_agent_options_init(INIT(agent))) {}
    agent.name = "bee";
    TRY(nb_scene_add_agent(ID(NbScene, scene), OPTIONS(agent))) {}

    NbBakeOptions options;
    NbMap baked, loaded;
    TRY(nb_bake_options_init(INIT(options))) {}
    options.voxel_size = 0.25;
    TRY_WITH(options.voxel_size, 0, NB_INVALID_ARGUMENT, nb_scene_bake(scene, &options, NULL, NULL, OUT));
    TRY_WITH(options.previous.id, world.id, NB_STALE_ID, nb_scene_bake(scene, &options, NULL, NULL, OUT));
    TRY(nb_scene_bake(ID(NbScene, scene), OPTIONS(options), spoils(NB_CANCELLED) ? cancel : go_on, &scene, OUT)) {}
    TAKE(baked);
    TRY(nb_scene_warnings(ID(NbScene, scene), LIST(NbWarningInfo))) {}
    TRY(nb_scene_destroy(ID(NbScene, scene))) {}

    static uint64_t file[ROOM / sizeof(uint64_t)];
    NbMapOptions in_place;
    NbWorld own;
    OK(nb_map_options_init(&in_place, sizeof in_place));
    in_place.in_place = 1;
    TRY(nb_map_save(ID(NbMap, baked), BYTES)) {}
    TAKE(file);
    TRY(nb_map_load(POINTER((uint8_t *)file), spoils(NB_BAD_DATA) ? 9 : byte_count, OPTIONS(in_place), OUT)) {}
    TAKE(loaded);
    OK(nb_world_create(loaded, &own));
    OK(nb_map_destroy(loaded));
    OK(nb_map_destroy(baked));
    TRY(nb_world_find_area(ID(NbWorld, own), NAME("Road"), OUT)) {}
    TRY(nb_world_find_traversal(ID(NbWorld, own), NAME("ladder"), OUT)) {}
    OK(nb_world_destroy(own));
}

// Owners go first, so that what they leave behind is tried too.
static void try_destroying(void) {
    NbBool flag = 0;
    TRY(nb_map_destroy(MAP)) {}
    OK(nb_world_is_free(world, guard, yard, &flag));
    OK(nb_world_destroy(world));
    NbWorld successor;
    OK(nb_world_create(other_map, &successor));
    REQUIRE(nb_world_destroy(world) == NB_STALE_ID);
    REQUIRE(nb_crowd_tick(crowd, 1) == NB_STALE_ID);
    REQUIRE(nb_path_is_clear(path, &flag) == NB_STALE_ID);
    TRY(nb_crowd_destroy(CROWD)) {}
    REQUIRE(nb_field_is_stale(field, &flag) == NB_STALE_ID);
    TRY(nb_filter_destroy(FILTER)) {}
    TRY(nb_search_destroy(SEARCH)) {}
    TRY(nb_path_destroy(PATH)) {}
    OK(nb_field_destroy(field));
    OK(nb_crowd_destroy(other_crowd));
    OK(nb_filter_destroy(other_filter));
    OK(nb_world_destroy(successor));
    OK(nb_world_destroy(other_world));
    OK(nb_map_destroy(other_map));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    memset(untouched, FILLER, sizeof untouched);
    try_maps(argv[1]);
    try_worlds();
    try_changes();
    try_traversals_and_filters();
    try_queries();
    try_searches();
    try_crowds_and_fields();
    try_baking();
    try_destroying();
    printf("navbake %s refused %d mistakes\n", nb_version(), mistakes);
    return 0;
}
