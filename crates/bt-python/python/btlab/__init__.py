"""Runs and evolves behavior trees for game characters."""

from importlib.metadata import version as _version

from ._choices import Choices
from ._declare import Between, Key
from ._native import (
    Agent,
    Error,
    Exit,
    Experiment,
    GameError,
    Library,
    Outcome,
    Shape,
    Signature,
    Status,
    Tally,
    Tree,
    Trial,
    TrialError,
    play_survival,
)
from ._results import LimitCheck, Result, Score
from ._search import Search, evaluate, evolve
from ._serve import serve

__version__ = _version("btlab")

__all__ = [
    "Agent",
    "Between",
    "Choices",
    "Error",
    "Exit",
    "Experiment",
    "GameError",
    "Key",
    "Library",
    "LimitCheck",
    "Outcome",
    "Result",
    "Score",
    "Search",
    "Shape",
    "Signature",
    "Status",
    "Tally",
    "Tree",
    "Trial",
    "TrialError",
    "evaluate",
    "evolve",
    "play_survival",
    "serve",
]
