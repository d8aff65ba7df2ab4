// Twelve guards walk from the yard into the living room of the house, one at a time through the front door. The game
// is Z up, left-handed and in centimetres, and ticks the crowd on two threads.
//
//     navbake bake fixtures/house.glb -o house.navmap --walker guard:0.25:1.8:0.3
//     crowd house.navmap

#include <navbake.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <vector>

namespace {

constexpr int rows = 3;
constexpr int columns = 4;
constexpr int guards = rows * columns;
constexpr int ticks_per_second = 30;
constexpr int most_ticks = 120 * ticks_per_second;

void check(NbResult result) {
    if (result != NB_OK) {
        throw std::runtime_error(nb_error_message());
    }
}

// Destroys an object at the end of its scope.
template <typename Id, NbResult (*destroy)(Id)> struct Owned {
    Id id{};

    Owned() = default;
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() { destroy(id); }
};

// A game would hand this to its job system.
void spread(void * /*context*/, NbWork work) noexcept {
    std::thread helper(nb_work_run, work);
    nb_work_run(work);
    helper.join();
}

void add_guards(NbMap map, NbCrowd crowd) {
    Owned<NbFilter, nb_filter_destroy> filter;
    check(nb_filter_create(map, &filter.id));
    check(nb_filter_allow_door(filter.id, "Front"));

    NbBotOptions options;
    check(nb_bot_options_init(&options, sizeof options));
    check(nb_map_find_agent(map, "guard", &options.agent));
    options.filter = filter.id;
    options.speed = 180;

    NbVec3 target;
    check(nb_map_find_marker(map, "LivingRoomSpot", &target));
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const NbVec3 feet{380 + 80 * static_cast<float>(column), 1150 + 80 * static_cast<float>(row), -15};
            NbBot bot;
            check(nb_crowd_add(crowd, &options, feet, &bot));
            check(nb_crowd_set_target(crowd, bot, target));
        }
    }
}

void run(const char *file) {
    NbMapOptions options;
    check(nb_map_options_init(&options, sizeof options));
    options.axes = {NB_AXIS_PLUS_X, NB_AXIS_PLUS_Z, NB_AXIS_PLUS_Y, 100};

    Owned<NbMap, nb_map_destroy> map;
    Owned<NbWorld, nb_world_destroy> world;
    Owned<NbCrowd, nb_crowd_destroy> crowd;
    check(nb_map_open(file, &options, &map.id));
    check(nb_world_create(map.id, &world.id));
    check(nb_crowd_create(world.id, &crowd.id));
    add_guards(map.id, crowd.id);

    std::vector<NbBotInfo> bots(guards);
    const auto has_arrived = [](const NbBotInfo &bot) { return bot.state == NB_BOT_STATE_ARRIVED; };
    int ticks = 0;
    for (; !std::all_of(bots.begin(), bots.end(), has_arrived); ticks++) {
        if (ticks == most_ticks) {
            throw std::runtime_error("some guards never arrived");
        }
        int32_t count = 0;
        check(nb_crowd_tick_on(crowd.id, 1.0F / ticks_per_second, spread, nullptr));
        check(nb_crowd_bots(crowd.id, bots.data(), sizeof(NbBotInfo), guards, &count));
        for (const NbBotInfo &bot : bots) {
            if (bot.state == NB_BOT_STATE_AT_DOOR) {
                check(nb_world_open(world.id, bot.door));
                std::cout << "Guard " << bot.id.number << " opens the door\n";
            }
        }
    }
    for (const NbBotInfo &bot : bots) {
        std::cout << "  guard " << bot.id.number << " at " << bot.position.x << ' ' << bot.position.y << '\n';
    }
    std::cout << "All " << guards << " arrived in " << ticks / ticks_per_second << " s\n";
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::cerr << "usage: crowd house.navmap\n";
        return EXIT_FAILURE;
    }
    try {
        run(argv[1]);
        return EXIT_SUCCESS;
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
