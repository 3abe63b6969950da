// The game: robots sweep a room, and are stranded if their batteries run out. It knows nothing of evolution.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <stdexcept>
#include <vector>

#include "btlab.h"

constexpr uint64_t FRAME_US = 200'000;
constexpr float SIDE_M = 12, STEP_M = 0.25f, DRAIN = 0.7f, CHARGE = 4;

inline BtCode must(BtCode code) {
    if (code < 0) throw std::runtime_error(bt_last_error());
    return code;
}

struct Place {
    float x, y;
    float to(Place other) const { return std::sqrt((other.x - x) * (other.x - x) + (other.y - y) * (other.y - y)); }
};

constexpr Place DOCK{1, 1};

struct Room {
    std::mt19937_64 random;
    std::array<Place, 12> specks;

    explicit Room(uint64_t seed) : random(seed) {
        for (Place &speck : specks) speck = anywhere();
    }

    // The standard library's distributions differ between compilers.
    Place anywhere() { return {random() % 1000 * SIDE_M / 1000, random() % 1000 * SIDE_M / 1000}; }
};

// The game's nodes, in the order in which it lists their names.
enum Kind { BATTERY_BELOW, CLEAN, RECHARGE };

struct Robot {
    Room *room;
    BtAgent agent{};
    std::function<void(const char *measure)> on_event = [](const char *) {};
    Place place = DOCK;
    float battery = 100;
    const char *doing = "nothing";

    explicit Robot(Room *room) : room(room) {}
    Robot(const Robot &) = delete;  // Its agent points to it.
    ~Robot() { bt_agent_free(agent); }

    // Moves toward a goal, and returns whether the robot has arrived.
    bool drive(Place goal) {
        float distance = place.to(goal), share = STEP_M / std::max(distance, STEP_M);
        if (distance < 0.01f || battery <= 0) return distance < 0.01f;
        place = {place.x + share * (goal.x - place.x), place.y + share * (goal.y - place.y)};
        battery -= DRAIN;
        if (battery <= 0) on_event("stranded");
        return false;
    }

    BtAnswer clean() {
        auto is_nearer = [&](Place one, Place other) { return place.to(one) < place.to(other); };
        Place &speck = *std::min_element(room->specks.begin(), room->specks.end(), is_nearer);
        if (!drive(speck)) return BT_RUNNING;
        speck = room->anywhere();
        on_event("specks");
        return BT_SUCCESS;
    }

    BtAnswer recharge() {
        if (drive(DOCK)) battery = std::min(battery + CHARGE, 100.0f);
        return battery < 100 ? BT_RUNNING : BT_SUCCESS;
    }
};

struct Game {
    BtGame handle{};

    Game() {
        const char *names[] = {"battery_below", "clean", "recharge"};
        BtCallbacks calls{};
        calls.size = sizeof calls;
        calls.check = [](void *robot, const BtNode *node) -> int32_t {
            return static_cast<Robot *>(robot)->battery < node->values[0].number;
        };
        calls.enter = [](void *robot, const BtNode *node, BtMemory *) {
            static_cast<Robot *>(robot)->doing = node->kind == CLEAN ? "cleaning" : "recharging";
        };
        calls.tick = [](void *user, const BtNode *node, BtMemory *) -> int32_t {
            Robot &robot = *static_cast<Robot *>(user);
            return node->kind == CLEAN ? robot.clean() : robot.recharge();
        };
        must(bt_game_new(names, std::size(names), &calls, &handle));
    }
    Game(const Game &) = delete;
    ~Game() { bt_game_free(handle); }
};
