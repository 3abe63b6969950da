"""Learns a fitness function from choices between two trees."""

from collections.abc import Callable
from concurrent.futures import Executor
from os import PathLike
from typing import Any, Literal

from ._native import ChoiceLog, Experiment, Trial
from ._pool import Play
from ._search import play_source


class Choices:
    """Some varied trees, and a person's choices between them. `file` is a `choices.json` to go on from."""

    def __init__(self, experiment: Experiment, file: str | PathLike[str] | None = None) -> None:
        self._experiment = experiment
        self._log = ChoiceLog(file)

    def __len__(self) -> int:
        """The number of choices so far."""
        return len(self._log)

    def breed(
        self,
        play: Play | None = None,
        *,
        trials: int = 1000,
        threads: int = 0,
        executor: Executor | None = None,
        retries: int | None = None,
        timeout: float | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> int:
        """Adds trees that behave very differently, and returns their number. The rest is as in `evolve`."""
        source = self._log.breeding(self._experiment, trials)
        play_source(source, self._experiment, play, threads, executor, retries, timeout, progress)
        return self._log.add_trees(source)

    def question(self, number: int = 0) -> tuple[Trial, Trial] | None:
        """Returns a trial of each of the two trees that would teach most, or None if nothing is left to ask.

        Both have the same seed. The number 0 gives the most typical one, and other numbers give other seeds.
        """
        return self._log.question(self._experiment, number)

    def choose(self, better: Literal["left", "right", "neither"]) -> None:
        """Answers the question."""
        self._log.choose(better)

    def take_back(self) -> None:
        """Removes the last choice."""
        self._log.take_back()

    @property
    def words(self) -> list[str]:
        """A sentence for each term of the learned function, the most important one first."""
        return list(self._log.learned()["words"])

    @property
    def fitness(self) -> dict[str, dict[str, Any]]:
        """The learned function, as the table `[fitness]` of an experiment has it."""
        return dict(self._log.learned()["fitness"])

    @property
    def certainty(self) -> float:
        """The share of all pairs of the trees that the learned function is expected to order as the person would."""
        return float(self._log.learned()["certainty"])

    def experiment(self) -> Experiment:
        """Returns the experiment with the learned function in the place of all its terms but the limits."""
        return self._log.apply(self._experiment)

    def save(self, file: str | PathLike[str]) -> None:
        """Writes the trees and the choices, in the form that the studio reads."""
        self._log.save(file)
