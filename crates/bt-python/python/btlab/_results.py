"""What a search or an evaluation has found."""

from dataclasses import dataclass, field
from typing import Any

from ._native import Tree


@dataclass(frozen=True, kw_only=True)
class Score:
    """A tree's mean points for one agent, measured on seeds that no search uses."""

    tree: Tree
    mean: float
    """An agent's score that is NaN or infinite counts as far below all others. If many are, the mean is NaN."""
    stderr: float | None
    terms: dict[str, float]
    """The points from each fitness term."""
    measures: dict[str, float]
    """The mean of each of the game's measures."""
    invalid: int = 0
    """How many agents' scores were NaN or infinite."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """The result of a search."""

    best: Score
    start: Score
    found_better: bool | None = None
    """Whether `best` has beaten the start tree. If not, it is the start tree. The paper's presets give None."""
    summary: dict[str, Any] = field(repr=False)
    """Everything that a run folder has in `summary.json`."""


def score(tree: Tree, data: dict[str, Any]) -> Score:
    mean = float("nan") if data["mean"] is None else data["mean"]
    return Score(tree=tree, mean=mean, **{key: data[key] for key in ("stderr", "terms", "measures", "invalid")})


def result(start: Tree, summary: dict[str, Any]) -> Result:
    best, confirmation = summary["best"], summary["confirmation"]
    return Result(
        best=score(Tree(best["tree"]), best),
        start=score(start, summary["start"]),
        found_better=confirmation and confirmation["found_better"],
        summary=summary,
    )
