"""A diver gathers pearls, and must come up for air. btlab starts this program, and has it play trials."""

import math
import random

import btlab
from btlab import Shape, Status

WIDTH_M, DEPTH_M = 16.0, 10.0
FRAMES, FRAME_SECONDS = 300, 0.2
STROKE_M = 0.3
AIR_USED, AIR_GAINED = 0.01, 0.05
"""The share of the air that a frame takes under water, and gives at the surface."""


class Diver:
    """The state of the game. Each node of nodes.kdl is the method of that name."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)  # All chance comes from the trial's seed.
        self.x, self.depth, self.air, self.pearls = WIDTH_M / 2, 0.0, 1.0, 0
        self.pearl = self.anywhere()

    def air_below(self, share: float) -> bool:
        return self.air < share

    def gather(self) -> Status:
        if not self.swim_to(*self.pearl):
            return Status.RUNNING
        self.pearls, self.pearl = self.pearls + 1, self.anywhere()
        return Status.SUCCESS

    def breathe(self) -> Status:
        return Status.SUCCESS if self.swim_to(self.x, 0.0) and self.air >= 1 else Status.RUNNING

    def anywhere(self) -> tuple[float, float]:
        return self.random.uniform(0, WIDTH_M), self.random.uniform(DEPTH_M / 3, DEPTH_M)

    def swim_to(self, x: float, depth: float) -> bool:
        """Makes one stroke, and returns whether the diver has arrived."""
        distance = math.hypot(x - self.x, depth - self.depth)
        share = STROKE_M / max(distance, STROKE_M)
        self.x, self.depth = self.x + share * (x - self.x), self.depth + share * (depth - self.depth)
        return distance <= STROKE_M


def draw(tally: btlab.Tally, diver: Diver) -> None:
    """Describes one frame of the replay."""
    tally.plays("diver", 0)
    tally.pose("diver", (diver.x, diver.depth))
    tally.show("diver", "diver", Shape.disc(0.35).colored("blue"))
    tally.note("diver", "air", f"{diver.air:.0%}")
    tally.show("pearl", "pearl", Shape.disc(0.15).at(diver.pearl).colored("orange"))
    tally.end_frame()


def play(trial: btlab.Trial) -> btlab.Outcome:
    """Plays one game from start to end, and reports the measures that experiment.toml lists."""
    tally, diver = btlab.Tally(trial), Diver(trial.seed)
    is_filmed = tally.begin_replay((WIDTH_M, DEPTH_M), FRAME_SECONDS)
    agent = tally.agent(0, diver)
    for _ in range(FRAMES):
        agent.tick(FRAME_SECONDS)
        diver.air = min(diver.air + (AIR_GAINED if diver.depth <= 0 else -AIR_USED), 1.0)
        if is_filmed:
            draw(tally, diver)
        if diver.air <= 0:
            break
    tally.set(0, "pearls", diver.pearls)
    tally.set(0, "drowned", diver.air <= 0)
    return tally.finish()


if __name__ == "__main__":
    btlab.serve(play)
