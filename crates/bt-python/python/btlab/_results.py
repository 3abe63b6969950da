"""What a search or an evaluation has found."""

from dataclasses import dataclass, field, fields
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
class LimitCheck:
    """How the winner stands to one limit, on seeds that no search uses."""

    term: str
    bound: float
    """The limit's value, or the start tree's mean."""
    mean: float
    stderr: float | None
    is_kept: bool
    is_sure: bool
    """Whether the mean is too far from the bound for chance to have put it on that side."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """The result of a search."""

    best: Score
    start: Score
    found_better: bool | None = None
    """Whether `best` has beaten the start tree. If not, it is the start tree. The paper's presets give None."""
    limits: list[LimitCheck] = field(default_factory=list)
    conflicts: list[tuple[str, str]] = field(default_factory=list)
    """The pairs of terms whose limits seem to exclude each other."""
    front: list[Score] = field(default_factory=list, repr=False)
    """With the preset `pareto`, the trees of which none beats another, in the order of the first objective."""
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
        limits=[LimitCheck(**{key.name: check[key.name] for key in fields(LimitCheck)}) for check in summary["limits"]],
        conflicts=[(one, other) for one, other in summary["conflicts"]],
        front=[score(Tree(point["tree"]), point) for point in summary["front"]],
        summary=summary,
    )
