// navbake: 3D navigation for games. This header is the manual of its C API, for C99 and C++.
//
// A map is a baked level. A world is one match on it, with its doors and obstacles. Searches, fields and
// crowds find ways through a world.
//
//     NbMapOptions options;
//     NbMap map;
//     NbWorld world;
//     nb_map_options_init(&options, sizeof options);
//     if (nb_map_open("house.navmap", &options, &map) != NB_OK || nb_world_create(map, &world) != NB_OK)
//         puts(nb_error_message());
//
// These rules hold for every function.
//
// Results. It returns NB_OK, or tells why not. It has then changed nothing and written nothing, unless it
// says so. Answers come through the pointers at the end of its parameters.
//
// Objects. They are named by ids, which are passed by value. An id of all zeros names nothing. Destroy each
// object that you create, in any order: whatever needs one that is gone gives NB_STALE_ID.
//
// Pointers. None may be null, unless it says so or points to 0 items. What you pass is copied, so it need only
// last for the call. Text is UTF-8 and ends with a zero.
//
// Options. A struct that starts with an NbHeader can grow in later releases. Fill it by calling its init
// function with its `sizeof`, and then set what you need.
//
// Answers. A struct whose name ends in Info can grow too, so it is passed with its `sizeof`. Enums can gain
// values. Everything else stays as it is, and a program that was compiled with this header runs with every later
// library.
//
// Lists. You own the buffer, and give its capacity in items. `count` is set to the length of the whole list. If
// that is more than the capacity, the result is NB_SHORT_BUFFER and the buffer is untouched.
//
// Coordinates. They are the game's own, as told by the NbAxes of the map. That goes for every point, direction,
// length, speed, cost, box, rotation and winding. Only the text of messages keeps to the map's axes and metres.
//
// Threads. Any thread may call any function, and each says which objects it shares and which it needs alone. Calls
// that share an object run at the same time. One that needs it alone waits for the others, and they for it.
//
// Callbacks. They must return, and not throw or jump out. A call from within one never waits: it gives NB_BUSY.

// This file is generated: run `cargo run -p navbake-c-generate`.

#ifndef NAVBAKE_H
#define NAVBAKE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// =====================================================================================================================
// Results
// =====================================================================================================================

// How a call went. All but the first two are errors, which `nb_error_message` explains.
typedef int32_t NbResult;
enum {
    // It did what was asked.
    NB_OK = 0,
    // The question was sound and has no answer, as for a ray that hits nothing.
    NB_NO_ANSWER = 1,
    // A pointer is null.
    NB_NULL_POINTER = 2,
    // A value is out of its range, or makes no sense here.
    NB_INVALID_ARGUMENT = 3,
    // A struct of options was not filled by its init function.
    NB_UNINITIALIZED = 4,
    // An id is all zeros, or names something that is gone.
    NB_STALE_ID = 5,
    // An id belongs to another map, world or crowd.
    NB_FOREIGN_ID = 6,
    // A buffer is too short.
    NB_SHORT_BUFFER = 7,
    // Nothing has that name.
    NB_NOT_FOUND = 8,
    // A file could not be read.
    NB_IO_ERROR = 9,
    // The bytes are no map or save, or are damaged.
    NB_BAD_DATA = 10,
    // The file or the program is of a later release than this library, or needs a part that it was built without.
    NB_UNSUPPORTED = 11,
    // Something is past one of navbake's limits.
    NB_TOO_LARGE = 12,
    // A point is out of bounds, or the agent fits nowhere near it.
    NB_BLOCKED = 13,
    // The game cancelled it.
    NB_CANCELLED = 14,
    // A call from within a callback would have had to wait.
    NB_BUSY = 15,
    // navbake has a bug. An object that the call needed alone can then only be destroyed.
    NB_INTERNAL_ERROR = 16,
};

// What the last error on this thread was, in words for people. It lasts until the thread's next error.
//
// Threads: each has its own.
const char *nb_error_message(void);

// The release of the library, such as "0.1.0".
//
// Threads: uses no object.
const char *nb_version(void);

// =====================================================================================================================
// Values
// =====================================================================================================================

// In place of a length, a speed or a cost, where a member allows it: navbake's default, whatever the game's units.
#define NB_AUTO (-1.0F)

// 0 is false, and all else true. navbake gives 0 or 1.
typedef int32_t NbBool;

// The start of a struct of options. Leave it as its init function wrote it.
typedef struct NbHeader {
    // The size of the struct in the program.
    int32_t size;
    // Shows that it was initialized.
    uint32_t cookie;
} NbHeader;

// A point or a vector. A walker's position is that of its feet, and a flyer's that of its centre.
typedef struct NbVec3 {
    float x;
    float y;
    float z;
} NbVec3;

// A rotation, as a quaternion of any length but 0. No rotation is {0, 0, 0, 1}.
typedef struct NbQuat {
    float x;
    float y;
    float z;
    float w;
} NbQuat;

// Where something stands and how it is turned.
typedef struct NbPose {
    NbVec3 position;
    NbQuat rotation;
} NbPose;

// A box along the axes, by its least and its greatest corner.
typedef struct NbBox {
    NbVec3 min;
    NbVec3 max;
} NbBox;

// Triangles, as they lie in the game's own buffers. They may face either way.
typedef struct NbMesh {
    // The first vertex's position: three floats.
    const void *vertices;
    // Three for each triangle.
    const void *indices;
    // The number of vertices.
    int32_t vertex_count;
    // The bytes from one vertex to the next, 12 or more. By default 12.
    int32_t vertex_stride;
    // The number of indices.
    int32_t index_count;
    // The bytes of an index, 2 or 4. By default 4.
    int32_t index_size;
} NbMesh;

// =====================================================================================================================
// Ids
// =====================================================================================================================

// A baked level. It never changes, and any number of worlds share it.
typedef struct NbMap {
    uint64_t id;
} NbMap;

// One match on a map: its doors, obstacles, areas and traversals.
typedef struct NbWorld {
    uint64_t id;
} NbWorld;

// Changes to a world that are being worked out on the side.
typedef struct NbBatch {
    uint64_t id;
} NbBatch;

// The doors, costs and traversals that an agent goes by.
typedef struct NbFilter {
    uint64_t id;
} NbFilter;

// One search for a path or for cover, and its memory.
typedef struct NbSearch {
    uint64_t id;
} NbSearch;

// What a search has found.
typedef struct NbPath {
    uint64_t id;
} NbPath;

// The distances from the nearest of some sources.
typedef struct NbField {
    uint64_t id;
} NbField;

// Bots that find their ways and avoid each other.
typedef struct NbCrowd {
    uint64_t id;
} NbCrowd;

// A part of a crowd's tick that the game's threads can share.
typedef struct NbWork {
    uint64_t id;
} NbWork;

// The meshes, markers and agents of a level that is to be baked.
typedef struct NbScene {
    uint64_t id;
} NbScene;

// One of the kinds of agent that a map was baked for. `number` is its place in their list, from 0.
typedef struct NbAgent {
    NbMap map;
    uint64_t number;
} NbAgent;

// A room, or a stretch of open space. `number` is its place in their list, from 0. A rebake can change that.
typedef struct NbSector {
    NbMap map;
    uint64_t number;
} NbSector;

// A prop, a door, a window, a hole or a shape of an area.
//
// `number` is what to put in a save game or a network message. To name the same thing in a copy of the world, or
// in one that was restored from a save, put that in `world`.
typedef struct NbObstacle {
    NbWorld world;
    uint64_t number;
} NbObstacle;

// A ladder, a lift or a teleport. All the drops that navbake finds share one id, and so do the climbs and the
// jumps. `number` is like an obstacle's.
typedef struct NbTraversal {
    NbWorld world;
    uint64_t number;
} NbTraversal;

// One of a crowd.
typedef struct NbBot {
    NbCrowd crowd;
    uint64_t number;
} NbBot;

// =====================================================================================================================
// Axes
// =====================================================================================================================

// One of the six directions along the game's axes.
typedef int32_t NbAxis;
enum {
    NB_AXIS_PLUS_X = 0,
    NB_AXIS_MINUS_X = 1,
    NB_AXIS_PLUS_Y = 2,
    NB_AXIS_MINUS_Y = 3,
    NB_AXIS_PLUS_Z = 4,
    NB_AXIS_MINUS_Z = 5,
};

// How a map lies in the game. A map is like a glTF file: Y up, right-handed and in metres. That is the default.
//
// Say where each of its axes points in the game. The handedness follows from that.
//
//     The game                                       x        y       z        units_per_metre
//     Y up, right-handed                             PLUS_X   PLUS_Y  PLUS_Z   1
//     Z up, right-handed, as Blender exports         PLUS_X   PLUS_Z  MINUS_Y  1
//     Y up, left-handed, with X mirrored on import   MINUS_X  PLUS_Y  PLUS_Z   1
//     Z up, left-handed, with Y and Z swapped, in cm PLUS_X   PLUS_Z  PLUS_Y   100
typedef struct NbAxes {
    // Where the map's +X points.
    NbAxis x;
    // Where the map's +Y points: up.
    NbAxis y;
    // Where the map's +Z points.
    NbAxis z;
    // How many of the game's units make a metre, from 0.000001 to 1000000.
    float units_per_metre;
} NbAxes;

// =====================================================================================================================
// Maps
// =====================================================================================================================

// How to open a map.
typedef struct NbMapOptions {
    NbHeader header;
    // The game's axes and units. They hold for all that is done with this map.
    NbAxes axes;
    // Whether to read it all and verify its checksums. By default true.
    NbBool verify;
    // Whether `nb_map_load` may use the bytes where they lie. They must then stay as they are until the map is
    // destroyed, and every object that was used with it. By default false.
    NbBool in_place;
} NbMapOptions;

// What holds for a whole map.
typedef struct NbMapInfo {
    // The space that agents can use.
    NbBox bounds;
    // The edge of a voxel.
    float voxel_size;
    // The version of the file format that it was stored in.
    int32_t format_version;
} NbMapInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_map_options_init(NbMapOptions *options, int32_t size);

// Maps a `.navmap` file into memory. While it is open, replace the file only by renaming another over it.
//
// Threads: uses no object.
NbResult nb_map_open(const char *path, const NbMapOptions *options, NbMap *map);

// Opens a map from the bytes of a `.navmap` file, such as an entry of a pak.
//
// Threads: uses no object.
NbResult nb_map_load(const uint8_t *bytes, int64_t count, const NbMapOptions *options, NbMap *map);

// Its worlds and filters go on working, and its memory is freed with the last that uses it.
//
// Threads: needs `map` alone.
NbResult nb_map_destroy(NbMap map);

// Describes a map.
//
// Threads: shares `map`.
NbResult nb_map_info(NbMap map, NbMapInfo *info, int32_t size);

// =====================================================================================================================
// Agents, markers and sectors
//
// Their names last until the map is destroyed.
// =====================================================================================================================

// A kind of agent. A flyer is a ball, and a walker an upright cylinder.
typedef struct NbAgentInfo {
    // What requests call it.
    NbAgent id;
    // Its name in the bake.
    const char *name;
    // How far it keeps from everything solid.
    float radius;
    // From a walker's feet to its head. This and all below are 0 for a flyer.
    float height;
    // The highest step that it takes.
    float step;
    // The steepest ground that it walks on, in degrees.
    float slope;
    // The width of the cells that its fields count.
    float cell_size;
    // The deepest drop that was looked for.
    float drop;
    // The highest ledge that was looked for.
    float climb;
    // The widest gap that was looked for.
    float jump;
} NbAgentInfo;

// A named point.
typedef struct NbMarkerInfo {
    // Its node's name.
    const char *name;
    // Where it is.
    NbVec3 position;
} NbMarkerInfo;

// A room, or a stretch of open space.
typedef struct NbSectorInfo {
    // What queries call it.
    NbSector id;
    // The name of its volume, or one that the bake made up.
    const char *name;
    // The box around it.
    NbBox bounds;
    // A point well inside it.
    NbVec3 inside;
    // In the game's units, cubed.
    float volume;
    // Whether its name comes from a volume.
    NbBool is_named;
    // Whether it is part of the open space that extends to the map's bounds.
    NbBool is_outdoors;
} NbSectorInfo;

// Lists the agents. There is at least one.
//
// Threads: shares `map`.
NbResult nb_map_agents(NbMap map, NbAgentInfo *agents, int32_t size, int32_t capacity, int32_t *count);

// Finds an agent by its name.
//
// Threads: shares `map`.
NbResult nb_map_find_agent(NbMap map, const char *name, NbAgent *agent);

// Finds a point of the region in which an agent plays: somewhere to spawn, or to test reach from. NB_NO_ANSWER if it
// fits nowhere, and for a map of format 1.
//
// Threads: shares `map`.
NbResult nb_map_main_point(NbMap map, NbAgent agent, NbVec3 *point);

// Lists the markers, sorted by name.
//
// Threads: shares `map`.
NbResult nb_map_markers(NbMap map, NbMarkerInfo *markers, int32_t size, int32_t capacity, int32_t *count);

// Finds a marker by its name.
//
// Threads: shares `map`.
NbResult nb_map_find_marker(NbMap map, const char *name, NbVec3 *position);

// Lists the sectors.
//
// Threads: shares `map`.
NbResult nb_map_sectors(NbMap map, NbSectorInfo *sectors, int32_t size, int32_t capacity, int32_t *count);

// Finds a sector by its name.
//
// Threads: shares `map`.
NbResult nb_map_find_sector(NbMap map, const char *name, NbSector *sector);

// Describes a sector.
//
// Threads: shares `map`.
NbResult nb_map_sector_info(NbMap map, NbSector sector, NbSectorInfo *info, int32_t size);

// =====================================================================================================================
// Worlds and saves
//
// Text that a world gives lasts until that world is destroyed.
// =====================================================================================================================

// Something in a save that no longer applies, since the map was rebaked.
typedef struct NbLossInfo {
    // A shape that could not be placed, or else all zeros.
    NbObstacle obstacle;
    // A baked thing that the map no longer has, or else "".
    const char *name;
} NbLossInfo;

// Makes the level as exported: doors closed and props in their places. That costs next to nothing.
//
// Threads: shares `map`.
NbResult nb_world_create(NbMap map, NbWorld *world);

// Makes a world that starts as another is now. The two share memory until they change.
//
// Threads: shares `world`.
NbResult nb_world_copy(NbWorld world, NbWorld *copy);

// Its batches, fields and crowds must still be destroyed.
//
// Threads: needs `world` alone.
NbResult nb_world_destroy(NbWorld world);

// Gives a world's changes as a list of bytes, for a save game or a late joiner. They do not depend on the axes.
//
// Threads: shares `world`.
NbResult nb_world_save(NbWorld world, uint8_t *bytes, int64_t capacity, int64_t *count);

// Gives a hash of what a save of the world would hold, for machines that play in lockstep to compare. It is the same
// on every platform, and can change from release to release.
//
// Threads: shares `world`.
NbResult nb_world_state_hash(NbWorld world, uint64_t *hash);

// Makes a world from a save of this or any earlier release. The map may have been rebaked since.
//
// Threads: shares `map`.
NbResult nb_world_restore(NbMap map, const uint8_t *bytes, int64_t count, NbWorld *world);

// Lists what `nb_world_restore` had to leave out of this world.
//
// Threads: shares `world`.
NbResult nb_world_losses(NbWorld world, NbLossInfo *losses, int32_t size, int32_t capacity, int32_t *count);

// =====================================================================================================================
// Obstacles and areas
// =====================================================================================================================

// What an obstacle is.
typedef int32_t NbObstacleKind;
enum {
    // Something that the game added, carved or painted, or a baked part of an area.
    NB_OBSTACLE_KIND_SHAPE = 0,
    // A baked node that can be moved, copied and removed.
    NB_OBSTACLE_KIND_PROP = 1,
    // A baked leaf that can be opened, closed, copied and removed.
    NB_OBSTACLE_KIND_DOOR = 2,
    // Like a door, but `nb_filter_allow_all_doors` leaves it shut.
    NB_OBSTACLE_KIND_WINDOW = 3,
};

// An obstacle as it is now.
typedef struct NbObstacleInfo {
    // What changes call it.
    NbObstacle id;
    // The name of a prop, a door or a window, or else "".
    const char *name;
    // What it is.
    NbObstacleKind kind;
    // Where it is. A door, a window and whatever was removed have their exported pose.
    NbPose pose;
    // Whether it is a door or a window, and open.
    NbBool is_open;
    // Whether it is a prop, a door or a window that was removed.
    NbBool is_removed;
} NbObstacleInfo;

// One shape of an area, such as mud or a road. It is not solid: a filter says what it costs.
typedef struct NbAreaInfo {
    // What moves and removes it.
    NbObstacle id;
    // The name that filters know it by. Many shapes can share one.
    const char *area;
    // The box around its voxels. All zeros if it is out of bounds.
    NbBox bounds;
    // Whether it is the ground on a baked mesh, and not the space within a shape.
    NbBool is_floor;
} NbAreaInfo;

// Lists the baked props, doors and windows.
//
// Threads: shares `world`.
NbResult nb_world_obstacles(NbWorld world,
                            NbObstacleInfo *obstacles,
                            int32_t size,
                            int32_t capacity,
                            int32_t *count);

// Finds a baked prop, door or window by its name.
//
// Threads: shares `world`.
NbResult nb_world_find_obstacle(NbWorld world, const char *name, NbObstacle *obstacle);

// Describes any obstacle.
//
// Threads: shares `world`.
NbResult nb_world_obstacle_info(NbWorld world, NbObstacle obstacle, NbObstacleInfo *info, int32_t size);

// Lists the shapes of all areas, baked and painted.
//
// Threads: shares `world`.
NbResult nb_world_areas(NbWorld world, NbAreaInfo *areas, int32_t size, int32_t capacity, int32_t *count);

// Finds a baked shape of an area by the name of its node.
//
// Threads: shares `world`.
NbResult nb_world_find_area(NbWorld world, const char *name, NbObstacle *shape);

// =====================================================================================================================
// Changes
//
// Every query sees every change at once, for every agent.
// =====================================================================================================================

// The form of a shape. Closed ones are solid inside.
typedef int32_t NbShapeKind;
enum {
    // A box of `size`, centred on its position.
    NB_SHAPE_KIND_BOX = 0,
    // A sphere of `radius`.
    NB_SHAPE_KIND_SPHERE = 1,
    // A capsule of `radius` and `length`, centred on its position. With no rotation it is upright.
    NB_SHAPE_KIND_CAPSULE = 2,
    // The triangles of `mesh`, relative to its position.
    NB_SHAPE_KIND_MESH = 3,
    // A copy of the baked prop, door or window `original`. For its pose, ask `nb_world_obstacle_info`.
    NB_SHAPE_KIND_COPY = 4,
};

// A shape to add, to carve or to paint with.
typedef struct NbShape {
    NbHeader header;
    // Which of the members after `pose` count. By default a box.
    NbShapeKind kind;
    // By default the origin, with no rotation.
    NbPose pose;
    // The full lengths of a box's sides.
    NbVec3 size;
    // Of a sphere or a capsule.
    float radius;
    // Between the centres of a capsule's caps.
    float length;
    // Its triangles.
    NbMesh mesh;
    // What it is a copy of.
    NbObstacle original;
} NbShape;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_shape_init(NbShape *shape, int32_t size);

// Places an obstacle. It may overlap others, and may lie out of bounds.
//
// Threads: needs `world` alone.
NbResult nb_world_add(NbWorld world, const NbShape *shape, NbObstacle *obstacle);

// Cuts a hole in the static geometry. Let the shape reach two voxels past both faces of a wall.
//
// Threads: needs `world` alone.
NbResult nb_world_carve(NbWorld world, const NbShape *shape, NbObstacle *hole);

// Makes the space within a shape part of the area with this name.
//
// Threads: needs `world` alone.
NbResult nb_world_paint(NbWorld world, const char *area, const NbShape *shape, NbObstacle *painted);

// Gives anything but a door or a window a new pose.
//
// Threads: needs `world` alone.
NbResult nb_world_move(NbWorld world, NbObstacle obstacle, NbPose pose);

// Removes an obstacle or a shape of an area, destroys a prop, a door or a window, or mends a hole.
//
// Threads: needs `world` alone.
NbResult nb_world_remove(NbWorld world, NbObstacle obstacle);

// Opens a door or a window: frees its opening, and blocks where its leaf then stands.
//
// Threads: needs `world` alone.
NbResult nb_world_open(NbWorld world, NbObstacle door);

// Closes a door or a window.
//
// Threads: needs `world` alone.
NbResult nb_world_close(NbWorld world, NbObstacle door);

// =====================================================================================================================
// Many changes, and large ones
//
// A list of changes is made whole or not at all, and costs less than the same changes one by one. It gives a list
// of ids: one for each add, carve and paint, in order.
// =====================================================================================================================

// Which function a change stands for.
typedef int32_t NbChangeKind;
enum {
    // `nb_world_add`, with `shape`.
    NB_CHANGE_KIND_ADD = 0,
    // `nb_world_carve`, with `shape`.
    NB_CHANGE_KIND_CARVE = 1,
    // `nb_world_paint`, with `area` and `shape`.
    NB_CHANGE_KIND_PAINT = 2,
    // `nb_world_move`, with `obstacle` and `pose`.
    NB_CHANGE_KIND_MOVE = 3,
    // `nb_world_remove`, with `obstacle`.
    NB_CHANGE_KIND_REMOVE = 4,
    // `nb_world_open`, with `obstacle`.
    NB_CHANGE_KIND_OPEN = 5,
    // `nb_world_close`, with `obstacle`.
    NB_CHANGE_KIND_CLOSE = 6,
};

// One change of a list. Initialize each.
typedef struct NbChange {
    NbHeader header;
    // Which of the other members count.
    NbChangeKind kind;
    // Where to move it.
    NbPose pose;
    // What to change.
    NbObstacle obstacle;
    // What to place.
    const NbShape *shape;
    // The name of the area to paint.
    const char *area;
} NbChange;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_change_init(NbChange *change, int32_t size);

// Makes all of the changes, in order.
//
// Threads: needs `world` alone.
NbResult nb_world_apply(NbWorld world,
                        const NbChange *changes,
                        int32_t change_count,
                        NbObstacle *ids,
                        int32_t capacity,
                        int32_t *count);

// Checks changes that would take too long for one frame. Until the batch is committed the world has none of them,
// and may be queried and changed.
//
// Threads: shares `world`.
NbResult nb_batch_create(NbWorld world, const NbChange *changes, int32_t change_count, NbBatch *batch);

// Does about `budget` blocks of the work, and tells whether it is time to commit. A crate takes a handful of blocks,
// and a long wall hundreds. On a thread of its own, give it UINT32_MAX.
//
// Threads: needs `batch` alone, and shares its world only for a moment at the start.
NbResult nb_batch_advance(NbBatch batch, uint32_t budget, NbBool *is_ready);

// Does any work that is left, and gives just what `nb_world_apply` would now. Even if the world refuses the changes,
// the batch can then only be destroyed.
//
// Threads: needs `batch` and its world alone.
NbResult nb_batch_commit(NbBatch batch, NbObstacle *ids, int32_t capacity, int32_t *count);

// This cancels one that was not committed.
//
// Threads: needs `batch` alone.
NbResult nb_batch_destroy(NbBatch batch);

// =====================================================================================================================
// Traversals
//
// A traversal is a way between two points that the game animates. Only an agent whose filter allows it takes it.
// =====================================================================================================================

// A traversal to add.
typedef struct NbTraversalOptions {
    NbHeader header;
    // Its start, which is snapped for each agent.
    NbVec3 from;
    // Its end.
    NbVec3 to;
    // Taking it costs as much as going this far. By default NB_AUTO: the distance between its ends.
    float cost;
    // Whether it also leads from its end to its start. By default false.
    NbBool both_ways;
    // The length of `agents`. By default 0: every agent may use it.
    int32_t agent_count;
    // The names of the agents that may use it.
    const char *const *agents;
    // Such as "ladder". A filter can allow all of one kind.
    const char *kind;
    // A filter can allow it by this too. By default null: the same as its kind.
    const char *name;
} NbTraversalOptions;

// A traversal as it is now.
typedef struct NbTraversalInfo {
    // What paths and changes call it.
    NbTraversal id;
    // Its name.
    const char *name;
    // What to animate. navbake's own are "drop", "climb" and "jump".
    const char *kind;
    // Its start.
    NbVec3 from;
    // Its end.
    NbVec3 to;
    // As it was given, or NB_AUTO.
    float cost;
    // Whether it also leads from its end to its start.
    NbBool both_ways;
    // Whether it is switched on.
    NbBool is_on;
} NbTraversalInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_traversal_options_init(NbTraversalOptions *options, int32_t size);

// Adds a traversal, switched on.
//
// Threads: needs `world` alone.
NbResult nb_world_add_traversal(NbWorld world, const NbTraversalOptions *options, NbTraversal *traversal);

// Removes a tagged or added traversal.
//
// Threads: needs `world` alone.
NbResult nb_world_remove_traversal(NbWorld world, NbTraversal traversal);

// Switches a tagged or added traversal on or off.
//
// Threads: needs `world` alone.
NbResult nb_world_switch_traversal(NbWorld world, NbTraversal traversal, NbBool is_on);

// Lists the tagged and the added traversals.
//
// Threads: shares `world`.
NbResult nb_world_traversals(NbWorld world,
                             NbTraversalInfo *traversals,
                             int32_t size,
                             int32_t capacity,
                             int32_t *count);

// Lists the drops, climbs and jumps that a walker has now.
//
// Threads: shares `world`.
NbResult nb_world_leaps(NbWorld world,
                        NbAgent agent,
                        NbTraversalInfo *leaps,
                        int32_t size,
                        int32_t capacity,
                        int32_t *count);

// Finds a tagged traversal by its name.
//
// Threads: shares `world`.
NbResult nb_world_find_traversal(NbWorld world, const char *name, NbTraversal *traversal);

// Describes any traversal. Since all the leaps of a kind share one id, the ends of that are all zeros.
//
// Threads: shares `world`.
NbResult nb_world_traversal_info(NbWorld world, NbTraversal traversal, NbTraversalInfo *info, int32_t size);

// =====================================================================================================================
// Filters
//
// With no filter, closed doors are walls, every area costs the same, and no traversal is taken. A filter serves
// all the worlds of its map. A search, a field or a bot keeps the rules that it was given, though the filter changes
// or is destroyed.
// =====================================================================================================================

// Makes a filter that is as good as none.
//
// Threads: shares `map`.
NbResult nb_filter_create(NbMap map, NbFilter *filter);

// Frees a filter.
//
// Threads: needs `filter` alone.
NbResult nb_filter_destroy(NbFilter filter);

// Lets the agent open the door or the window with this name on its way.
//
// Threads: needs `filter` alone.
NbResult nb_filter_allow_door(NbFilter filter, const char *name);

// Lets the agent open every door, but no further window.
//
// Threads: needs `filter` alone.
NbResult nb_filter_allow_all_doors(NbFilter filter);

// Lets the agent take the traversals of this kind or name, also those that are added later.
//
// Threads: needs `filter` alone.
NbResult nb_filter_allow_traversal(NbFilter filter, const char *kind_or_name);

// Lets the agent take every traversal.
//
// Threads: needs `filter` alone.
NbResult nb_filter_allow_all_traversals(NbFilter filter);

// Makes a way through an area cost `factor` times its length, from 0.001 to 1000000. Under 1, paths seek it out.
// The area need not be there yet.
//
// Threads: needs `filter` alone.
NbResult nb_filter_set_cost(NbFilter filter, const char *area, float factor);

// Keeps the agent's centre out of an area, until that is given a cost.
//
// Threads: needs `filter` alone.
NbResult nb_filter_forbid(NbFilter filter, const char *area);

// =====================================================================================================================
// Questions about a place
//
// To snap a point is to move it to the nearest at which the agent fits, a short way and through no wall.
// =====================================================================================================================

// Where a ray first meets a solid voxel.
typedef struct NbHitInfo {
    // What was hit. All zeros for the static geometry.
    NbObstacle obstacle;
    // On the voxel's surface.
    NbVec3 position;
    // Of the voxel's face. All zeros if the ray starts inside a solid.
    NbVec3 normal;
    // From the start of the ray.
    float distance;
} NbHitInfo;

// The nearest edge of an agent's free space: a wall, a closed door, a drop or the map's bounds.
typedef struct NbWallInfo {
    // The unit vector away from it. A walker's is level.
    NbVec3 normal;
    // How far the agent can move before it gets there.
    float distance;
} NbWallInfo;

// Tells whether the agent fits at a point.
//
// Threads: shares `world`.
NbResult nb_world_is_free(NbWorld world, NbAgent agent, NbVec3 point, NbBool *is_free);

// Snaps a point by at most `within`. NB_NO_ANSWER if the agent fits nowhere that near.
//
// Threads: shares `world`.
NbResult nb_world_nearest_free(NbWorld world, NbAgent agent, NbVec3 point, float within, NbVec3 *nearest);

// Tells whether the agent, with its radius, can go straight from one point to the other. They are not snapped.
//
// Threads: shares `world`.
NbResult nb_world_line_of_sight(NbWorld world, NbAgent agent, NbVec3 from, NbVec3 to, NbBool *is_clear);

// Finds the first solid voxel on a segment. NB_NO_ANSWER if there is none.
//
// Threads: shares `world`.
NbResult nb_world_ray_cast(NbWorld world, NbVec3 from, NbVec3 to, NbHitInfo *info, int32_t size);

// Finds the point on a walker's floor at or under a point. NB_NO_ANSWER if it could not stand on what is there, and
// for a flyer.
//
// Threads: shares `world`.
NbResult nb_world_floor(NbWorld world, NbAgent agent, NbVec3 point, NbVec3 *floor);

// Finds where a body ends that moves towards `to`, and slides along the walls and edges in its way.
// NB_NO_ANSWER if `from` cannot be snapped.
//
// Threads: shares `world`.
NbResult nb_world_slide(NbWorld world, NbAgent agent, NbVec3 from, NbVec3 to, NbVec3 *end);

// Finds the nearest edge of the agent's free space. NB_NO_ANSWER if none is `within` this distance, or if the point
// cannot be snapped.
//
// Threads: shares `world`.
NbResult nb_world_wall(NbWorld world, NbAgent agent, NbVec3 point, float within, NbWallInfo *info, int32_t size);

// Finds the sector at a point. NB_NO_ANSWER out of bounds, inside a solid, or in a sealed pocket.
//
// Threads: shares `world`.
NbResult nb_world_sector_at(NbWorld world, NbVec3 point, NbSector *sector);

// =====================================================================================================================
// Paths
//
// A path keeps the agent's radius from everything solid. Keep one for each bot, and have searches fill it.
// =====================================================================================================================

// A path as it was found.
typedef struct NbPathInfo {
    // 0 if there is no path.
    int32_t waypoint_count;
    // A traversal counts as the straight line between its ends.
    float length;
    // Its length, weighted by areas and traversals.
    float cost;
    // Which of the request's `goals` it leads to.
    int32_t goal;
    // How far the start was moved to where the agent fits.
    float start_snapped;
    // The same for the goal.
    float goal_snapped;
    // Whether it ends short of the goal.
    NbBool is_partial;
    // Whether a door that it names could block it once open. No other way was found then.
    NbBool meets_swing;
} NbPathInfo;

// A corner of a path.
typedef struct NbWaypointInfo {
    // A closed door or window to open before going on from here, or else all zeros.
    NbObstacle door;
    // One that starts here and ends at the next waypoint, or else all zeros.
    NbTraversal traversal;
    // Where it is.
    NbVec3 position;
} NbWaypointInfo;

// Makes an empty path.
//
// Threads: uses no object.
NbResult nb_path_create(NbPath *path);

// Frees a path.
//
// Threads: needs `path` alone.
NbResult nb_path_destroy(NbPath path);

// Describes a path.
//
// Threads: shares `path`.
NbResult nb_path_info(NbPath path, NbPathInfo *info, int32_t size);

// Lists its waypoints from the start to the end, both included.
//
// Threads: shares `path`.
NbResult nb_path_waypoints(NbPath path,
                           NbWaypointInfo *waypoints,
                           int32_t size,
                           int32_t capacity,
                           int32_t *count);

// Tells whether it can still be followed in the world that it was found in. That tests only what is near a change.
// An empty path is not clear.
//
// Threads: shares `path` and that world.
NbResult nb_path_is_clear(NbPath path, NbBool *is_clear);

// Tells what it costs now that areas may have changed. NB_NO_ANSWER if it is not clear.
//
// Threads: shares `path` and the world that it was found in.
NbResult nb_path_cost_now(NbPath path, float *cost);

// =====================================================================================================================
// Searches
//
// A search keeps its memory from one request to the next, in any world. Keep one for each thread, or one for each
// request that is under way.
// =====================================================================================================================

// How a search stands.
typedef int32_t NbStatus;
enum {
    // None was started, or it was cancelled.
    NB_STATUS_IDLE = 0,
    // It needs more steps.
    NB_STATUS_SEARCHING = 1,
    // The path reaches the goal.
    NB_STATUS_FOUND = 2,
    // It is proven that no path exists.
    NB_STATUS_UNREACHABLE = 3,
    // `max_nodes` came first, or changes kept blocking the way. The path is the best partial one.
    NB_STATUS_OUT_OF_BUDGET = 4,
    // The agent fits nowhere near the start.
    NB_STATUS_START_BLOCKED = 5,
    // The agent fits nowhere near the goal.
    NB_STATUS_GOAL_BLOCKED = 6,
    // An end is outside the map, or is not a number.
    NB_STATUS_OUT_OF_BOUNDS = 7,
};

// A question about the way from one point to another.
typedef struct NbPathRequest {
    NbHeader header;
    // Who is going.
    NbAgent agent;
    // Its rules. By default all zeros: none.
    NbFilter filter;
    // The start.
    NbVec3 from;
    // The goal.
    NbVec3 to;
    // The search gives up after this many nodes. By default 10000.
    uint32_t max_nodes;
    // How far an end may be snapped. By default NB_AUTO: about twice the radius, and four voxels.
    float snap;
    // Whether a goal that is cut off gets a partial path to the closest place. By default false.
    NbBool closest;
    // Whether a walker's path has only its turns, and not each bend of the floor. By default false.
    NbBool corners;
    // Whether to take more time for a path within about 1% of the shortest. By default false.
    NbBool shortest;
    // Swings this wide of each corner, so that one turn becomes two gentler ones. By default 0.
    float back_off;
    // Rounds each corner to an arc of this radius, where there is room. By default 0.
    float turn_radius;
    // How high over the ground a flyer would like to be. By default 0.
    float preferred_height;
    // How far from walls and ceilings it would like to be. By default 0.
    float wall_distance;
    // The length of `goals`. By default 0, and `to` counts.
    int32_t goal_count;
    // In place of `to`: the path leads to the cheapest of these.
    const NbVec3 *goals;
} NbPathRequest;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_path_request_init(NbPathRequest *request, int32_t size);

// Makes an idle search.
//
// Threads: uses no object.
NbResult nb_search_create(NbSearch *search);

// Frees a search.
//
// Threads: needs `search` alone.
NbResult nb_search_destroy(NbSearch search);

// Searches to the end, and fills `path`. That is empty if there is not even a partial one.
//
// Threads: needs `search` and `path` alone, and shares `world`.
NbResult nb_search_run(NbSearch search,
                       NbWorld world,
                       const NbPathRequest *request,
                       NbPath path,
                       NbStatus *status);

// Drops any earlier request, and sets up one for `nb_search_advance`.
//
// Threads: needs `search` alone, and shares `world`.
NbResult nb_search_start(NbSearch search, NbWorld world, const NbPathRequest *request);

// Does about `budget` nodes of the work. 75 suits a frame, and any slicing gives the same path. The world may change
// between steps. `path` is filled once the search has ended, and until then stays as it is.
//
// Threads: needs `search` and `path` alone, and shares the world of the request.
NbResult nb_search_advance(NbSearch search, uint32_t budget, NbPath path, NbStatus *status);

// Makes a search idle.
//
// Threads: needs `search` alone.
NbResult nb_search_cancel(NbSearch search);

// =====================================================================================================================
// What can be reached
//
// These go by the start and the rules of a request, and need no search.
// =====================================================================================================================

// One sector of a route.
typedef struct NbRouteInfo {
    // The sector.
    NbSector sector;
    // The door or window that it is entered by, open or not, or else all zeros.
    NbObstacle door;
} NbRouteInfo;

// Tells whether a search with no limit would find a path.
//
// Threads: shares `world`.
NbResult nb_world_is_reachable(NbWorld world, const NbPathRequest *request, NbBool *is_reachable);

// Tells whether adding a shape would leave no path for a request that has one now, as building rules must know.
//
// Threads: shares `world`.
NbResult nb_world_would_cut(NbWorld world, const NbPathRequest *request, const NbShape *shape, NbBool *would_cut);

// Picks a point that can be reached, `within` this straight distance of the start. The same seed gives the same
// point. NB_NO_ANSWER if none is found.
//
// Threads: shares `world`.
NbResult nb_world_random_point(NbWorld world, const NbPathRequest *request, float within, uint64_t seed, NbVec3 *point);

// The same, in a sector.
//
// Threads: shares `world`.
NbResult nb_world_random_point_in(NbWorld world,
                                  const NbPathRequest *request,
                                  NbSector sector,
                                  uint64_t seed,
                                  NbVec3 *point);

// Lists the fewest sectors that lead from the start to the goal, both included. NB_NO_ANSWER if there is no path
// without traversals. It looks at every sector that is nearer than the goal.
//
// Threads: shares `world`.
NbResult nb_world_sector_route(NbWorld world,
                               const NbPathRequest *request,
                               NbRouteInfo *route,
                               int32_t size,
                               int32_t capacity,
                               int32_t *count);

// =====================================================================================================================
// Cover
// =====================================================================================================================

// A question about where to hide.
typedef struct NbCoverRequest {
    NbHeader header;
    // Where the agent is. This is snapped.
    NbVec3 from;
    // The threat's eye.
    NbVec3 threat;
    // The greatest cost of the way to a point. By default 0.
    float within;
    // The least distance between two points. By default NB_AUTO: a metre.
    float spacing;
    // How much of a walker must be hidden: less for one that crouches. By default NB_AUTO: all.
    float height;
    // Who is hiding.
    NbAgent agent;
    // Its rules. By default all zeros: none.
    NbFilter filter;
} NbCoverRequest;

// A place that a threat cannot see.
typedef struct NbCoverInfo {
    // A free point.
    NbVec3 position;
    // What the way there costs.
    float distance;
} NbCoverInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_cover_request_init(NbCoverRequest *request, int32_t size);

// Lists points at which the threat sees no part of the agent, nearest by path first. It stops when the buffer is
// full, so that is never short. A request for a path that is under way goes on.
//
// Threads: needs `search` alone, and shares `world`.
NbResult nb_search_cover(NbSearch search,
                         NbWorld world,
                         const NbCoverRequest *request,
                         NbCoverInfo *points,
                         int32_t size,
                         int32_t capacity,
                         int32_t *count);

// =====================================================================================================================
// Crowds
//
// A crowd steers walkers and flyers to their targets. They take turns at doors, and gather round a shared target. It
// suits a single bot too. Fill it, tick it once a frame, and read the bots.
// =====================================================================================================================

// Who moves a bot.
typedef int32_t NbMotion;
enum {
    // The crowd does, and keeps it in free space.
    NB_MOTION_CROWD = 0,
    // The game does, at the velocity that the crowd answers with. Place the bot before each tick.
    NB_MOTION_PHYSICS = 1,
    // The game does as it likes, and places it too. The others avoid it. This is for players.
    NB_MOTION_UNSTEERED = 2,
};

// The higher has the right of way, and gets its paths sooner.
typedef int32_t NbPriority;
enum {
    // For bots that nobody is watching.
    NB_PRIORITY_LOW = 0,
    // For most.
    NB_PRIORITY_NORMAL = 1,
    // For bots that must answer at once.
    NB_PRIORITY_HIGH = 2,
};

// What a bot is doing.
typedef int32_t NbBotState;
enum {
    // It has no target.
    NB_BOT_STATE_IDLE = 0,
    // It sees its target and goes straight at it.
    NB_BOT_STATE_DIRECT = 1,
    // It waits for a path.
    NB_BOT_STATE_WAITING = 2,
    // It follows a path.
    NB_BOT_STATE_FOLLOWING = 3,
    // It waits for the game to open `door`.
    NB_BOT_STATE_AT_DOOR = 4,
    // It waits for the game to carry it over `traversal`. Place it in each tick, until it is at `landing`.
    NB_BOT_STATE_AT_TRAVERSAL = 5,
    // It waits for others.
    NB_BOT_STATE_QUEUING = 6,
    // It is at its target, or as near as the others let it get.
    NB_BOT_STATE_ARRIVED = 7,
    // Its target is cut off, and it heads for the closest place.
    NB_BOT_STATE_APPROACHING = 8,
    // It has reached that place. It goes on if a way opens.
    NB_BOT_STATE_CUT_OFF = 9,
    // Its target is sealed away in its own sector, or lies past `max_nodes`. It goes on if that changes.
    NB_BOT_STATE_GAVE_UP = 10,
    // Something solid is too near, and it backs out.
    NB_BOT_STATE_ESCAPING = 11,
    // It is in a forbidden area, and takes a short way out.
    NB_BOT_STATE_FLEEING = 12,
    // It can do neither.
    NB_BOT_STATE_STUCK = 13,
};

// The body and the manners of one bot.
typedef struct NbBotOptions {
    NbHeader header;
    // Whose free space it moves in.
    NbAgent agent;
    // Its rules. By default all zeros: none.
    NbFilter filter;
    // By default the crowd moves it.
    NbMotion motion;
    // By default normal.
    NbPriority priority;
    // Its top speed, per second. By default NB_AUTO: 1.4 metres.
    float speed;
    // How fast it speeds up, brakes and swerves, per second squared. By default NB_AUTO: 8 metres.
    float acceleration;
    // In degrees a second. By default 720.
    float turn_rate;
    // Its radius among other bots. By default NB_AUTO: the agent's.
    float radius;
    // It has arrived this near to its target. By default NB_AUTO: 0.25 metres.
    float arrive_distance;
    // It seeks a new path once its target has moved this far. By default NB_AUTO: a metre.
    float replan_distance;
    // As for a path. By default 0.
    float back_off;
    // As for a path. By default 0.
    float turn_radius;
    // As for a path. By default 10000.
    uint32_t max_nodes;
    // Whether it gets as near as it can to a target that it cannot reach. By default false.
    NbBool close_in;
    // For the game, such as the number of an entity.
    uint64_t user_data;
} NbBotOptions;

// A bot, as the last tick left it.
typedef struct NbBotInfo {
    // What calls name it by.
    NbBot id;
    // That of its options.
    uint64_t user_data;
    // The door that it waits at, or else all zeros.
    NbObstacle door;
    // The traversal that it is at, or else all zeros.
    NbTraversal traversal;
    // Where that traversal ends.
    NbVec3 landing;
    // Where it is.
    NbVec3 position;
    // Per second. A walker's is level. With NB_MOTION_PHYSICS, give this to the body.
    NbVec3 velocity;
    // The unit vector that it looks along.
    NbVec3 facing;
    // What it is doing.
    NbBotState state;
    // Whether it has tried to move for some seconds, and got no farther.
    NbBool is_stalled;
} NbBotInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_bot_options_init(NbBotOptions *options, int32_t size);

// Makes a crowd with nobody in it.
//
// Threads: shares `world`.
NbResult nb_crowd_create(NbWorld world, NbCrowd *crowd);

// Its bots go with it. Its fields must still be destroyed.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_destroy(NbCrowd crowd);

// Adds a bot that stands still and has no target.
//
// Threads: needs `crowd` alone, and shares its world.
NbResult nb_crowd_add(NbCrowd crowd, const NbBotOptions *options, NbVec3 position, NbBot *bot);

// Takes a bot out.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_remove(NbCrowd crowd, NbBot bot);

// Changes a bot's options. It keeps its place, its velocity and its target.
//
// Threads: needs `crowd` alone, and shares its world.
NbResult nb_crowd_set_options(NbCrowd crowd, NbBot bot, const NbBotOptions *options);

// Sends a bot to a point. Calling this in every tick is cheap.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_set_target(NbCrowd crowd, NbBot bot, NbVec3 target);

// Takes a bot's target away. It stands, and makes way for others.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_stop(NbCrowd crowd, NbBot bot);

// Tells where a body is and how it moves. For one that the crowd moves, that is a teleport or a shove.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_place(NbCrowd crowd, NbBot bot, NbVec3 position, NbVec3 velocity);

// Lists the bots, in the order in which they were added.
//
// Threads: shares `crowd`.
NbResult nb_crowd_bots(NbCrowd crowd, NbBotInfo *bots, int32_t size, int32_t capacity, int32_t *count);

// Describes one bot.
//
// Threads: shares `crowd`.
NbResult nb_crowd_bot_info(NbCrowd crowd, NbBot bot, NbBotInfo *info, int32_t size);

// Lists the corners still ahead of a bot that follows a path, for debug drawing.
//
// Threads: shares `crowd`.
NbResult nb_crowd_waypoints(NbCrowd crowd,
                            NbBot bot,
                            NbWaypointInfo *waypoints,
                            int32_t size,
                            int32_t capacity,
                            int32_t *count);

// Gives a hash of a crowd, to compare as that of `nb_world_state_hash`. It covers the time that has passed, and each
// bot's options, body, target, state and waypoints, but not its user data.
//
// Threads: shares `crowd`.
NbResult nb_crowd_state_hash(NbCrowd crowd, uint64_t *hash);

// =====================================================================================================================
// Ticking a crowd
// =====================================================================================================================

// Has the game's threads share some work. It should call `nb_work_run` on as many as it likes, and then return.
typedef void (*NbSpreadCallback)(void *context, NbWork work);

// Sets the nodes that all the searches of a crowd share in one tick. 0 is the default: 500, and one for each bot.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_set_budget(NbCrowd crowd, uint32_t budget);

// Lets `seconds` pass. More than 0.1 is taken in several steps.
//
// Threads: needs `crowd` alone, and shares its world.
NbResult nb_crowd_tick(NbCrowd crowd, float seconds);

// The same with the same outcome, but on the game's threads. `spread` is called on this one, with `context`, which may
// be null. Until it returns, the threads that it waits for must make no other call on the crowd or its world.
//
// Threads: needs `crowd` alone, and shares its world.
NbResult nb_crowd_tick_on(NbCrowd crowd, float seconds, NbSpreadCallback spread, void *context);

// Takes on parts of a tick until none is left. The crowd does what no thread has. A job that starts after `spread`
// has returned gets NB_STALE_ID, which does no harm.
//
// Threads: shares `work`.
NbResult nb_work_run(NbWork work);

// =====================================================================================================================
// Fields
//
// A field is one search outward from some sources, which any number of agents then read. Keep it and spread it anew.
// =====================================================================================================================

// What a field counts.
typedef int32_t NbMetric;
enum {
    // The length of the way. A walker's is as seen from above.
    NB_METRIC_LENGTH = 0,
    // A walker's moves from cell to cell.
    NB_METRIC_STEPS = 1,
};

// What a field holds at one place.
typedef int32_t NbReading;
enum {
    // The distance to the nearest source.
    NB_READING_DISTANCE = 0,
    // The agent cannot be there.
    NB_READING_BLOCKED = 1,
    // No source is within the limit.
    NB_READING_BEYOND_LIMIT = 2,
    // No way leads to any source.
    NB_READING_CUT_OFF = 3,
    // The field has not got there yet.
    NB_READING_PENDING = 4,
};

// What to spread.
typedef struct NbFieldRequest {
    NbHeader header;
    // Whose distances these are.
    NbAgent agent;
    // Its rules. By default all zeros: none.
    NbFilter filter;
    // By default the length.
    NbMetric metric;
    // The greatest distance that is recorded. By default NB_AUTO: there is none.
    float limit;
    // Whether a cell has 8 neighbours, and not 4. By default true.
    NbBool diagonals;
    // Whether the ways lead from the sources, as for click-to-move, and not to them. That matters only where a
    // traversal leads one way. By default false.
    NbBool outward;
    // Whether chasers get as near as they can to a source that they cannot reach. By default false.
    NbBool close_in;
    // How far from that source they may end. By default NB_AUTO: 5 metres.
    float close_in_distance;
    // The length of `sources`.
    int32_t source_count;
    // They are snapped.
    const NbVec3 *sources;
} NbFieldRequest;

// What to do next to get nearer to a source.
typedef struct NbStepInfo {
    // One that starts at `point`, or else all zeros.
    NbTraversal traversal;
    // Where to head.
    NbVec3 point;
    // The end of the traversal, or else `point`.
    NbVec3 landing;
} NbStepInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_field_request_init(NbFieldRequest *request, int32_t size);

// Makes an empty field.
//
// Threads: shares `world`.
NbResult nb_field_create(NbWorld world, NbField *field);

// Makes an empty field that the bots of one crowd can follow. It works for as long as that crowd does.
//
// Threads: needs `crowd` alone. Whatever shares this field or needs it alone does the same to the crowd.
NbResult nb_field_create_for_crowd(NbCrowd crowd, NbField *field);

// The bots that followed it stand idle.
//
// Threads: needs `field` alone.
NbResult nb_field_destroy(NbField field);

// Drops what the field holds, and sets up a request for `nb_field_advance`. If a source is NB_BLOCKED, or a flyer
// asks for steps, the field is left empty.
//
// Threads: needs `field` alone, and shares its world.
NbResult nb_field_start(NbField field, const NbFieldRequest *request);

// Spreads from about `budget` cells, or from all with UINT32_MAX. Near places get their distance first.
//
// Threads: needs `field` alone, and shares its world.
NbResult nb_field_advance(NbField field, uint32_t budget, NbBool *is_complete);

// Tells whether the world has changed in or beside what the field covers, so that it should be spread anew.
//
// Threads: shares `field` and its world.
NbResult nb_field_is_stale(NbField field, NbBool *is_stale);

// Reads the field at a point, which is not snapped. `distance` is infinite unless the reading is one.
//
// Threads: shares `field` and its world.
NbResult nb_field_at(NbField field, NbVec3 point, NbReading *reading, float *distance);

// Finds the next step towards the nearest source. NB_NO_ANSWER at a source, and where there is no distance.
//
// Threads: shares `field` and its world.
NbResult nb_field_step(NbField field, NbVec3 from, NbStepInfo *info, int32_t size);

// Finds a walker's next step away from all sources. NB_NO_ANSWER in a dead end, and where there is no distance.
//
// Threads: shares `field` and its world.
NbResult nb_field_away(NbField field, NbVec3 from, NbVec3 *point);

// Lists the way from a point to its source, or the reverse in an outward field. It names no doors. NB_NO_ANSWER if
// there is no distance there, or the way has since been blocked.
//
// Threads: shares `field` and its world.
NbResult nb_field_waypoints(NbField field,
                            NbVec3 point,
                            NbWaypointInfo *waypoints,
                            int32_t size,
                            int32_t capacity,
                            int32_t *count);

// Sends a bot down a field that was made for its crowd, to the nearest source.
//
// Threads: needs `crowd` alone.
NbResult nb_crowd_follow_field(NbCrowd crowd, NbBot bot, NbField field);

// =====================================================================================================================
// Debug drawing
// =====================================================================================================================

// What to draw.
typedef int32_t NbLayer;
enum {
    // The voxels that stop a ray, each box with its `obstacle`.
    NB_LAYER_SOLIDS = 0,
    // Where an agent's centre or feet can be, each box with its `sector` and `component`.
    NB_LAYER_FREE_SPACE = 1,
    // All that the static geometry leaves, each box with its `sector`.
    NB_LAYER_SECTORS = 2,
    // Where an agent is in an area, each box with its `area`.
    NB_LAYER_AREAS = 3,
};

// What to list, and where.
typedef struct NbDrawRequest {
    NbHeader header;
    // By default the solids.
    NbLayer layer;
    // Boxes are cut to the voxels that this touches. By default it is endless.
    NbBox bounds;
    // Whose free space or areas. The other layers need none.
    NbAgent agent;
} NbDrawRequest;

// One box to draw. What its layer does not tell of is all zeros, or "".
typedef struct NbDrawInfo {
    // Whose it is. All zeros for the static geometry.
    NbObstacle obstacle;
    // Where it is. All zeros in a sealed pocket.
    NbSector sector;
    // The name of its area.
    const char *area;
    // The box.
    NbBox bounds;
    // Boxes of one list that have the same number reach each other. It counts from 1.
    int32_t component;
} NbDrawInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_draw_request_init(NbDrawRequest *request, int32_t size);

// Lists what lies within some bounds now. The cost follows what is there, and not the size of the map. How space is
// divided into boxes can change in any release.
//
// Threads: shares `world`.
NbResult nb_world_draw(NbWorld world,
                       const NbDrawRequest *request,
                       NbDrawInfo *boxes,
                       int32_t size,
                       int32_t capacity,
                       int32_t *count);

#ifndef NAVBAKE_NO_BAKE

// =====================================================================================================================
// Scenes to bake
//
// This chapter and the next are for levels that have no glTF file. A library can be built without them. What is wrong
// with a node or an agent mostly shows when the scene is baked.
// =====================================================================================================================

// What a mesh is to navigation.
typedef int32_t NbTag;
enum {
    // Geometry that never moves.
    NB_TAG_STATIC = 0,
    // The same, but no walker stands on it: water, roofs, spikes.
    NB_TAG_NO_FLOOR = 1,
    // It can be moved, copied and removed in play.
    NB_TAG_PROP = 2,
    // A leaf that opens and closes.
    NB_TAG_DOOR = 3,
    // Like a door, but `nb_filter_allow_all_doors` leaves it shut.
    NB_TAG_WINDOW = 4,
    // A volume that gives its name to the space within.
    NB_TAG_SECTOR = 5,
    // The box around all of these is the space to bake.
    NB_TAG_BOUNDS = 6,
    // A volume that belongs to `area`. It is not solid.
    NB_TAG_AREA = 7,
};

// What holds for a whole scene.
typedef struct NbSceneOptions {
    NbHeader header;
    // The game's axes and units. They hold for the scene, and for the maps that are baked from it.
    NbAxes axes;
} NbSceneOptions;

// Takes a mesh's point p to `origin + p.x * x + p.y * y + p.z * z`. It may scale, mirror and shear.
typedef struct NbTransform {
    NbVec3 x;
    NbVec3 y;
    NbVec3 z;
    NbVec3 origin;
} NbTransform;

// A named mesh.
typedef struct NbNode {
    NbHeader header;
    // By default static.
    NbTag tag;
    // Where the mesh stands, or a leaf when closed. By default it is in the world's space.
    NbTransform transform;
    // Whether a door or a window stands somewhere when open. By default false: it is gone.
    NbBool has_open_pose;
    // Where it stands then.
    NbTransform open_transform;
    // Its triangles.
    NbMesh mesh;
    // Not empty, and unique among the nodes of its kind.
    const char *name;
    // The area of a volume, or of the ground on a static mesh or a prop. By default null: none.
    const char *area;
} NbNode;

// A kind of agent to bake for.
typedef struct NbAgentOptions {
    NbHeader header;
    // How far it keeps from everything solid. By default 0.
    float radius;
    // A walker's height. By default 0: it flies, and the other numbers do not count.
    float height;
    // The highest stair step that it takes, up to half its height. By default 0.
    float step;
    // The steepest ground that it walks on, in degrees. By default 45.
    float slope;
    // The width of the cells that its fields count, from 1 to 64 voxels. By default 1.
    uint32_t cell_width;
    // The deepest drop off a ledge to look for. By default 0: none.
    float drop;
    // The highest ledge to climb onto. By default 0: none.
    float climb;
    // The widest gap to jump. By default 0: none.
    float jump;
    // Not empty, and unique.
    const char *name;
} NbAgentOptions;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_scene_options_init(NbSceneOptions *options, int32_t size);

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_node_init(NbNode *node, int32_t size);

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_agent_options_init(NbAgentOptions *options, int32_t size);

// Makes an empty scene.
//
// Threads: uses no object.
NbResult nb_scene_create(const NbSceneOptions *options, NbScene *scene);

// The maps that were baked from it stay.
//
// Threads: needs `scene` alone.
NbResult nb_scene_destroy(NbScene scene);

// Adds a mesh.
//
// Threads: needs `scene` alone.
NbResult nb_scene_add_node(NbScene scene, const NbNode *node);

// Adds a named point.
//
// Threads: needs `scene` alone.
NbResult nb_scene_add_marker(NbScene scene, const char *name, NbVec3 position);

// Adds a marker where play starts. An agent's main region is the one with the most of these.
//
// Threads: needs `scene` alone.
NbResult nb_scene_add_start(NbScene scene, const char *name, NbVec3 position);

// Adds a traversal that every world starts with.
//
// Threads: needs `scene` alone.
NbResult nb_scene_add_traversal(NbScene scene, const NbTraversalOptions *options);

// Adds one of at most 32 agents. With none, the map gets a flyer of radius 0 named "default".
//
// Threads: needs `scene` alone.
NbResult nb_scene_add_agent(NbScene scene, const NbAgentOptions *options);

// =====================================================================================================================
// Baking
// =====================================================================================================================

// The stages of a bake.
typedef int32_t NbStage;
enum {
    // Checks the scene, and settles the voxel size and the bounds.
    NB_STAGE_PLAN = 0,
    // Turns the static triangles into voxels.
    NB_STAGE_VOXELIZE = 1,
    // Does the same for props, doors and volumes.
    NB_STAGE_OBSTACLES = 2,
    // Divides the space into sectors.
    NB_STAGE_SECTORS = 3,
    // Builds the free space of each agent.
    NB_STAGE_AGENTS = 4,
    // Finds the region in which each agent plays.
    NB_STAGE_MAIN_REGIONS = 5,
};

// How to bake.
typedef struct NbBakeOptions {
    NbHeader header;
    // The edge of a voxel. By default NB_AUTO: one that suits the scene and its walkers.
    double voxel_size;
    // Whether `bounds` counts. By default false: the bounds nodes do, or else the whole scene.
    NbBool has_bounds;
    // The space to bake.
    NbBox bounds;
    // Openings up to this width separate rooms. By default NB_AUTO: 1.2 metres.
    float doorway;
    // Open space is cut into sectors about this wide. By default NB_AUTO: 24 metres.
    float sector_size;
    // How many it starts, and ends before it returns. By default 0: one for each core.
    uint32_t threads;
    // An earlier map of the level. Only what differs from it is built, if it has the same voxel size, bounds and
    // agents. By default all zeros: none.
    NbMap previous;
} NbBakeOptions;

// Hears how much of a stage is done, from 0 to 1, and returns false to cancel the bake. The calls come from the
// baking threads, one at a time.
typedef NbBool (*NbProgressCallback)(void *context, NbStage stage, float fraction);

// Something that looks like a mistake, but did not stop a bake.
typedef struct NbWarningInfo {
    // In words for people. It lasts until the scene is baked again or destroyed.
    const char *message;
    // A voxel size that would cure it, or else 0.
    double voxel_size;
    // Whether it is about a place.
    NbBool has_position;
    // That place.
    NbVec3 position;
} NbWarningInfo;

// Fills in the defaults.
//
// Threads: uses no object.
NbResult nb_bake_options_init(NbBakeOptions *options, int32_t size);

// Bakes a map. `progress` and its `context` may be null. The same scene gives the same map on any number of threads.
//
// Threads: needs `scene` alone, and shares `previous`.
NbResult nb_scene_bake(NbScene scene,
                       const NbBakeOptions *options,
                       NbProgressCallback progress,
                       void *context,
                       NbMap *map);

// Lists the warnings of the scene's last map.
//
// Threads: shares `scene`.
NbResult nb_scene_warnings(NbScene scene,
                           NbWarningInfo *warnings,
                           int32_t size,
                           int32_t capacity,
                           int32_t *count);

// Gives the bytes of a `.navmap` file as a list. They do not depend on the axes.
//
// Threads: shares `map`.
NbResult nb_map_save(NbMap map, uint8_t *bytes, int64_t capacity, int64_t *count);

#endif

#ifdef __cplusplus
}
#endif

#endif
