"""Evolves trees for three of Gymnasium's control tasks, and tests them against Gymnasium's own thresholds."""

import argparse
import json
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import gymnasium
import numpy

import btlab
from btlab import Shape

# For each task: its environment, and names for its observations and its actions.
TASKS = {
    "cartpole": ("CartPole-v1", "position velocity angle spin", "left right"),
    "mountaincar": ("MountainCar-v0", "position velocity", "left coast right"),
    "acrobot": ("Acrobot-v1", "upper_cos upper_sin lower_cos lower_sin upper_spin lower_spin", "back idle forth"),
}


def environment(task: str) -> gymnasium.Env[Any, Any]:
    """Each trial gets an environment of its own, so that trials can be played on several threads."""
    return gymnasium.make(TASKS[task][0], disable_env_checker=True)


def ranges(task: str) -> list[tuple[float, float]]:
    """The bounds of each observation. Where it has none, the most that one action held for a game gets to."""
    env = environment(task)
    assert isinstance(env.observation_space, gymnasium.spaces.Box)
    seen, is_over = [env.reset(seed=0)[0]], False
    while not is_over:
        observation, _, has_ended, is_cut, _ = env.step(0)
        seen.append(observation)
        is_over = has_ended or is_cut
    bounds = zip(env.observation_space.low, env.observation_space.high, numpy.abs(seen).max(axis=0), strict=True)
    return [(low, high) if math.isfinite(high) else (-most, most) for low, high, most in bounds]


def library(task: str) -> btlab.Library:
    _, observations, actions = TASKS[task]
    declared, mapped, generated = [f"action {name}" for name in actions.split()], ["selector", *actions.split()], []
    for name, (low, high) in zip(observations.split(), ranges(task), strict=True):
        for condition in (f"{name}_below", f"{name}_above"):
            limit = f"float limit min={low:.3g} max={high:.3g}"
            declared.append(f"condition {condition} {{ {limit} positional=#true }}")
            # A sign often says the most, and chance would hardly hit on it.
            mapped.append(f"guard {condition} 0")
            generated.append(f"guard {condition} {{ {limit} }}")
    offered = [f"mapped {{ {'; '.join(mapped)} }}", f"generated {{ {'; '.join(generated)} }}"]
    return btlab.Library("\n".join(declared + offered))


class Controller:
    """Every action succeeds at once, so the tree decides afresh in each step. If it picks none, the last holds."""

    def __init__(self, task: str, observation: list[float]) -> None:
        _, observations, actions = TASKS[task]
        self.observation, self.action = observation, 0
        self.leaves = {name: partial(self.act, index) for index, name in enumerate(actions.split())}
        for index, name in enumerate(observations.split()):
            self.leaves[f"{name}_below"] = partial(self.is_below, index)
            self.leaves[f"{name}_above"] = partial(self.is_above, index)

    def act(self, action: int) -> bool:
        self.action = action
        return True

    def is_below(self, index: int, limit: float) -> bool:
        return self.observation[index] < limit

    def is_above(self, index: int, limit: float) -> bool:
        return self.observation[index] > limit


def play(trial: btlab.Trial) -> btlab.Outcome:
    task, tally = trial.experiment.game["task"], btlab.Tally(trial)
    env = environment(task)
    controller = Controller(task, env.reset(seed=trial.seed)[0].tolist())
    agent, is_filmed, is_over = tally.agent(0, controller.leaves), begin_replay(tally, task), False
    while not is_over:
        agent.tick()
        if is_filmed:
            draw(tally, task, controller.observation)
        observation, reward, has_ended, is_cut, _ = env.step(controller.action)
        controller.observation, is_over = observation.tolist(), has_ended or is_cut
        tally.add(0, "reward", float(reward))
    return tally.finish()


def hill(x: float) -> tuple[float, float]:
    return 4 + 3 * x, 2.5 - 1.5 * math.sin(3 * x)


def begin_replay(tally: btlab.Tally, task: str) -> bool:
    if not tally.begin_replay((6, 5), 0.05):
        return False
    height = 3.5 if task == "cartpole" else 1.5
    ground = [hill(n / 10) for n in range(-12, 7)] if task == "mountaincar" else [(0.6, height), (5.4, height)]
    for start, end in pairwise(ground):
        tally.scenery(Shape.line(start, end))
    tally.plays(task, 0)
    return True


def draw(tally: btlab.Tally, task: str, observation: list[float]) -> None:
    if task == "cartpole":
        x, _, angle, _ = observation
        joints = [(3 + x, 3.5), (3 + x + 2 * math.sin(angle), 3.5 - 2 * math.cos(angle))]
    elif task == "mountaincar":
        joints = [hill(observation[0])]
    else:
        upper, lower = complex(*observation[0:2]), complex(*observation[2:4])
        joints = [(3 + own.imag, 2.5 + own.real) for own in (0j, upper, upper + upper * lower)]
    tally.pose(task, joints[0])
    tally.show(task, "body", Shape.disc(0.15).colored("blue"))
    for name, (start, end) in zip(["pole", "lower pole"], pairwise(joints), strict=False):
        tally.show(task, name, Shape.line(start, end).colored("orange"))
    for name, value in zip(TASKS[task][1].split(), observation, strict=True):
        tally.note(task, name, f"{value:.3f}")
    tally.end_frame()


def experiment(task: str, seed: int) -> btlab.Experiment:
    settings = {
        "world": {"measures": ["reward"], "game": {"task": task}},
        "evolution": {"seed": seed},
        "fitness": {"reward": 1, "size": -0.02},
    }
    return btlab.Experiment(settings=settings, library=library(task))


def solve(task: str, seed: int, out: Path | None, is_stored: bool) -> btlab.Score:
    """Scores the stored tree, or the winner of one search, on seeds that no search plays."""
    if is_stored:
        tree = btlab.Tree.read(Path(__file__).with_name(f"{task}.kdl"))
        return btlab.evaluate(experiment(task, seed), [tree], play)[0]
    return btlab.evolve(experiment(task, seed), play, out=out and out / task, resume=bool(out)).best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"any of {', '.join(TASKS)}; default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="keep a run folder for each task in this folder")
    parser.add_argument("--stored", action="store_true", help="test the trees beside this file, and evolve none")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(TASKS):
        parser.error(f"there is no task {unknown.pop()}")
    figures, tasks = {}, arguments.tasks or list(TASKS)
    with ProcessPoolExecutor() as pool:
        scores = pool.map(partial(solve, seed=arguments.seed, out=arguments.out, is_stored=arguments.stored), tasks)
        for task, score in zip(tasks, scores, strict=True):
            spec, reward = gymnasium.spec(TASKS[task][0]), score.measures["reward"]
            figures[task] = {"reward": reward, "threshold": spec.reward_threshold, "nodes": score.tree.size}
            verdict = f"{spec.id}: {reward:.1f} on 100 unseen seeds, and it takes {spec.reward_threshold}"
            print(score.tree, verdict, sep="\n", end="\n\n", file=sys.stderr if arguments.json else sys.stdout)
    if arguments.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
