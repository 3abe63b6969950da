// The command line of the robots' game.

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "room.hpp"
#ifndef BT_PLAY_ONLY
#include "evolve.hpp"
#endif

static BtTree load(const Game &game, const char *path, [[maybe_unused]] const char *library) {
    BtTree tree;
#ifndef BT_PLAY_ONLY
    if (library) return must(bt_tree_read(game.handle, path, library, &tree)), tree;
#endif
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error(std::string("cannot read ") + path);
    std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    return must(bt_tree_load(game.handle, bytes.data(), bytes.size(), &tree)), tree;
}

// Prints what one robot does in each frame of two minutes.
static void play(const char *path, const char *library) {
    Game game;
    Room room(1);
    Robot robot(&room);
    BtTree tree = load(game, path, library);
    must(bt_agent_new(tree, &robot, &robot.agent));
    must(bt_tree_free(tree));
    for (uint64_t now = 0; now < 120'000'000; now += FRAME_US) {
        must(bt_agent_tick(robot.agent, now, nullptr));
        std::printf("%5.1f s  %5.2f %5.2f  %3.0f%%  %s\n", now / 1e6, robot.place.x, robot.place.y, robot.battery, robot.doing);
    }
}

int main(int count, char **words) try {
    std::string command = count > 1 ? words[1] : "";
    if (command == "play" && count > 2) return play(words[2], words[3]), 0;
#ifndef BT_PLAY_ONLY
    if (command == "evolve" && count > 3) return evolve(words[2], words[3], words + 4, count - 4), 0;
    std::fputs("usage: robots evolve EXPERIMENT FOLDER [TABLE.KEY=VALUE]...\n       robots play TREE.kdl NODES.kdl\n", stderr);
#endif
    std::fputs("usage: robots play TREE.btree\n", stderr);
    return 2;
} catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
