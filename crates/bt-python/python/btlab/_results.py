"""What a search or an evaluation has found."""

from dataclasses import dataclass, field
from typing import Any

from ._native import Tree


@dataclass(frozen=True, kw_only=True)
class Score:
    """A tree's mean points for each agent, on seeds that no search uses."""

    tree: Tree
    mean: float
    """NaN if no trial gave a finite score."""
    stderr: float | None
    terms: dict[str, float]
    """The points from each fitness term."""
    measures: dict[str, float]
    """The mean of all that the game has measured."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """The end of a search."""

    best: Score
    start: Score
    summary: dict[str, Any] = field(repr=False)
    """All that a run folder has in `summary.json`."""


def score(tree: Tree, data: dict[str, Any]) -> Score:
    mean = float("nan") if data["mean"] is None else data["mean"]
    return Score(tree=tree, mean=mean, stderr=data["stderr"], terms=data["terms"], measures=data["measures"])


def result(start: Tree, summary: dict[str, Any]) -> Result:
    best = summary["best"]
    return Result(best=score(Tree(best["tree"]), best), start=score(start, summary["start"]), summary=summary)
