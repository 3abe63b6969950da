"""Times the npc workload with Python leaves, on btlab and on py_trees. `cargo xtask measure tick` runs it."""

import json
import statistics
import time
from collections.abc import Callable
from random import Random

from py_trees import behaviour, common, composites

import btlab

AGENTS, FRAMES, ROUNDS, BRANCHES, STEPS = 100, 50, 15, 5, 3
RUNNING, SUCCESS = btlab.Status.RUNNING, btlab.Status.SUCCESS


class Npc:
    """The leaves that both libraries call. `calls` sums them up, so that the two can be compared."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed).random
        self.flags, self.wait, self.current, self.left, self.calls = seed % 32, 1, -1, 0, 0

    def world(self) -> None:
        """Flips one of the five conditions at random intervals."""
        self.wait -= 1
        if self.wait == 0:
            self.flags ^= 1 << int(BRANCHES * self.random())
            self.wait = 1 + int(19 * self.random())

    def flag(self, index: int) -> bool:
        self.calls += 1 + index
        return self.flags >> index & 1 == 1

    def act(self, index: int) -> btlab.Status:
        """Lasts from 1 to 20 ticks."""
        self.calls += 16 + index
        if self.current != index:
            self.current, self.left = index, 1 + int(20 * self.random())
        self.left -= 1
        if self.left > 0:
            return RUNNING
        self.current = -1
        return SUCCESS


class Flag(behaviour.Behaviour):
    def __init__(self, npc: Npc, index: int) -> None:
        super().__init__("flag")
        self.npc, self.index = npc, index

    def update(self) -> common.Status:
        return common.Status.SUCCESS if self.npc.flag(self.index) else common.Status.FAILURE


class Act(Flag):
    def update(self) -> common.Status:
        return common.Status.RUNNING if self.npc.act(self.index) is RUNNING else common.Status.SUCCESS


def on_py_trees(npc: Npc) -> Callable[[], object]:
    def branch(index: int) -> behaviour.Behaviour:
        steps = composites.Sequence("steps", True, [Act(npc, STEPS * index + step) for step in range(STEPS)])
        return composites.Sequence("branch", False, [Flag(npc, index), steps])

    return composites.Selector("root", False, [branch(index) for index in range(BRANCHES)]).tick_once


def on_btlab(npc: Npc) -> Callable[[], object]:
    def branch(index: int) -> str:
        steps = "; ".join(f"act {STEPS * index + step}" for step in range(STEPS))
        return f"guard flag {index} abort=both {{ sequence {{ {steps} }} }}"

    index = "{ integer index min=0 max=14 positional=#true }"
    tree = btlab.Tree(f"selector {{ {'; '.join(map(branch, range(BRANCHES)))} }}")
    return btlab.Agent(tree, btlab.Library(f"condition flag {index}; action act {index}"), npc).tick


def seconds(crowd: list[tuple[Npc, Callable[[], object]]]) -> float:
    began = time.perf_counter()
    for _ in range(FRAMES):
        for npc, tick in crowd:
            npc.world()
            tick()
    return time.perf_counter() - began


def main() -> None:
    crowds = [[(npc, bind(npc)) for npc in map(Npc, range(AGENTS))] for bind in (on_btlab, on_py_trees)]
    rounds = [[seconds(crowd) for crowd in crowds] for _ in range(ROUNDS)]
    if len({tuple(npc.calls for npc, _ in crowd) for crowd in crowds}) > 1:
        raise SystemExit("the libraries have made different calls")
    speedup = statistics.median(theirs / ours for ours, theirs in rounds)
    nanoseconds = statistics.median(ours for ours, _ in rounds) * 1e9 / (AGENTS * FRAMES)
    print(json.dumps({"over_py_trees": speedup, "nanoseconds": nanoseconds}))


if __name__ == "__main__":
    main()
