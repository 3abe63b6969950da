// A diver gathers pearls, and must come up for air. btlab starts this program, and has it play trials.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "btlab.h"

constexpr float WIDTH_M = 16, DEPTH_M = 10, STROKE_M = 0.3f;
constexpr uint64_t FRAMES = 300, FRAME_US = 200'000;
// The share of the air that a frame takes under water, and gives at the surface.
constexpr float AIR_USED = 0.01f, AIR_GAINED = 0.05f;

// The nodes of nodes.kdl.
enum Kind { AIR_BELOW, GATHER, BREATHE };
const char *NAMES[] = {"air_below", "gather", "breathe"};

// btlab shows the last output of a game that ends, and starts it again.
static void must(BtCode code) {
    if (code < 0) std::fprintf(stderr, "%s\n", bt_last_error()), std::exit(1);
}

// The state of the game.
struct Diver {
    std::mt19937 random;  // All chance comes from the trial's seed.
    float x = WIDTH_M / 2, depth = 0, air = 1, pearl[2];
    int pearls = 0;

    explicit Diver(uint32_t seed) : random(seed) { hide_pearl(); }

    void hide_pearl() {
        pearl[0] = WIDTH_M * (random() % 1000) / 1000;
        pearl[1] = DEPTH_M * (500 + random() % 1000) / 1500;
    }

    // Makes one stroke, and returns whether the diver has arrived.
    bool swim_to(float goal_x, float goal_depth) {
        float distance = std::hypot(goal_x - x, goal_depth - depth), share = STROKE_M / std::max(distance, STROKE_M);
        x += share * (goal_x - x), depth += share * (goal_depth - depth);
        return distance <= STROKE_M;
    }

    BtAnswer gather() {
        if (!swim_to(pearl[0], pearl[1])) return BT_RUNNING;
        pearls++, hide_pearl();
        return BT_SUCCESS;
    }

    BtAnswer breathe() { return swim_to(x, 0) && air >= 1 ? BT_SUCCESS : BT_RUNNING; }
};

static int32_t check(void *diver, const BtNode *node) { return static_cast<Diver *>(diver)->air < node->values[0].number; }

static int32_t tick(void *user, const BtNode *node, BtMemory *) {
    Diver &diver = *static_cast<Diver *>(user);
    return node->kind == GATHER ? diver.gather() : diver.breathe();
}

// Describes one frame of the replay.
static void draw(BtTrial trial, const Diver &diver) {
    BtShape body{BT_DISC, BT_BLUE, {0.35f, 0}, nullptr, nullptr}, pearl{BT_DISC, BT_ORANGE, {0.15f, 0}, diver.pearl, nullptr};
    must(bt_replay_plays(trial, "diver", nullptr, 0));
    must(bt_replay_pose(trial, "diver", diver.x, diver.depth, 0));
    must(bt_replay_show(trial, "diver", "diver", &body));
    must(bt_replay_note(trial, "diver", "air", (std::to_string(int(100 * diver.air)) + "%").c_str()));
    must(bt_replay_show(trial, "pearl", "pearl", &pearl));
    must(bt_replay_end_frame(trial));
}

// Plays one game from start to end, and reports the measures that experiment.toml lists.
static int32_t play(void *game, BtRun, BtTrial trial) {
    uint32_t seed;
    int32_t is_filmed;
    BtAgent agent;
    must(bt_trial_seed32(trial, &seed));
    must(bt_replay_begin(trial, WIDTH_M, DEPTH_M, FRAME_US / 1e6, &is_filmed));
    Diver diver(seed);
    must(bt_trial_agent_new(trial, nullptr, 0, *static_cast<BtGame *>(game), &diver, &agent));
    for (uint64_t frame = 0; frame < FRAMES && diver.air > 0; frame++) {
        must(bt_agent_tick(agent, frame * FRAME_US, nullptr));
        diver.air = std::min(diver.air + (diver.depth <= 0 ? AIR_GAINED : -AIR_USED), 1.0f);
        if (is_filmed) draw(trial, diver);
    }
    must(bt_agent_free(agent));
    must(bt_trial_set(trial, nullptr, 0, "pearls", diver.pearls));
    must(bt_trial_set(trial, nullptr, 0, "drowned", diver.air <= 0));
    return BT_OK;
}

int main() {
    BtCallbacks callbacks{};
    callbacks.size = sizeof callbacks, callbacks.check = check, callbacks.tick = tick;
    BtGame game;
    must(bt_game_new(NAMES, std::size(NAMES), &callbacks, &game));
    must(bt_serve(nullptr, play, &game));
    must(bt_game_free(game));
}
