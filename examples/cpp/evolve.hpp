// Evolution inside the game: ask for a trial, play it, send its events, and tell the search the outcome.
// A build that ships leaves this file out.
#pragma once

#include <cstdio>
#include <deque>
#include <string>

#include "room.hpp"

inline void draw(BtTrial trial, const Room &room, const std::deque<Robot> &robots) {
    for (size_t index = 0; index < room.specks.size(); index++) {
        const float at[] = {room.specks[index].x, room.specks[index].y};
        BtShape speck{BT_DISC, BT_ORANGE, {0.1f, 0}, at, nullptr};
        must(bt_replay_show(trial, ("speck " + std::to_string(index)).c_str(), "speck", &speck));
    }
    for (size_t index = 0; index < robots.size(); index++) {
        const Robot &robot = robots[index];
        std::string name = "robot " + std::to_string(index + 1);
        BtShape body{BT_DISC, robot.battery > 0 ? BT_BLUE : BT_RED, {0.3f, 0}, nullptr, nullptr};
        must(bt_replay_plays(trial, name.c_str(), nullptr, index));
        must(bt_replay_pose(trial, name.c_str(), robot.place.x, robot.place.y, 0));
        must(bt_replay_show(trial, name.c_str(), robot.battery > 0 ? "robot" : "stranded", &body));
        must(bt_replay_note(trial, name.c_str(), "battery", std::to_string(int(robot.battery)).c_str()));
    }
    must(bt_replay_end_frame(trial));
}

inline void play_trial(const Game &game, BtTrial trial, double seconds) {
    uint64_t seed;
    size_t count;
    int32_t is_filmed;
    must(bt_trial_seed(trial, &seed));
    must(bt_trial_agents(trial, nullptr, &count));
    must(bt_replay_begin(trial, SIDE_M, SIDE_M, FRAME_US / 1e6, &is_filmed));
    const float dock[] = {DOCK.x, DOCK.y};
    BtShape outline{BT_OUTLINE, BT_GREEN, {1.2f, 1.2f}, dock, nullptr};
    must(bt_replay_scenery(trial, &outline));

    Room room(seed);
    std::deque<Robot> robots;
    BtCode events = BT_OK;  // Events are sent from a callback, which must not throw, so errors wait here.
    for (size_t index = 0; index < count; index++) {
        Robot &robot = robots.emplace_back(&room);
        robot.on_event = [&events, trial, index](const char *measure) {
            events = std::min(events, bt_trial_add(trial, nullptr, index, measure, 1));
        };
        must(bt_trial_agent_new(trial, nullptr, index, game.handle, &robot, &robot.agent));
    }
    for (uint64_t now = 0; now < seconds * 1e6; now += FRAME_US) {
        for (Robot &robot : robots) must(bt_agent_tick(robot.agent, now, nullptr));
        must(events);
        if (is_filmed) draw(trial, room, robots);
    }
    must(bt_trial_tell(trial));
}

inline void evolve(const char *experiment, const char *folder, const char *const *settings, size_t count) {
    Game game;
    BtRun run;
    BtTrial trial;
    double seconds, score;
    int32_t found_better;
    const char *warnings;
    must(bt_run_open(experiment, folder, BT_RESUME, settings, count, &run));
    must(bt_run_number(run, "seconds", &seconds));
    while (must(bt_run_ask(run, &trial)) == BT_OK) play_trial(game, trial, seconds);
    must(bt_run_score(run, &score));
    must(bt_run_found_better(run, &found_better));
    must(bt_run_warnings(run, &warnings));
    std::fputs(warnings, stderr);
    must(bt_run_free(run));
    if (found_better == 0) std::puts("The search found nothing better than the start tree.");
    std::printf("The winner scores %.1f. To watch it: btlab report %s\n", score, folder);
}
