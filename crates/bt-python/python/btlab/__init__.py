"""Runs and evolves behavior trees for game characters."""

from ._native import (
    Agent,
    Error,
    Exit,
    Experiment,
    Library,
    Outcome,
    Shape,
    Status,
    Tally,
    Tree,
    Trial,
    TrialError,
    play_survival,
)
from ._results import Result, Score
from ._search import Search, evaluate, evolve

__all__ = [
    "Agent",
    "Error",
    "Exit",
    "Experiment",
    "Library",
    "Outcome",
    "Result",
    "Score",
    "Search",
    "Shape",
    "Status",
    "Tally",
    "Tree",
    "Trial",
    "TrialError",
    "evaluate",
    "evolve",
    "play_survival",
]
