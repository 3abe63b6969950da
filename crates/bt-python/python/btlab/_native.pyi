from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, ClassVar, Literal, NoReturn, TypeAlias, final

from typing_extensions import Self

__all__ = [
    "Agent",
    "Error",
    "Exit",
    "Experiment",
    "Library",
    "Outcome",
    "Shape",
    "Source",
    "Status",
    "Tally",
    "Tree",
    "Trial",
    "TrialError",
    "play_survival",
]

_Path: TypeAlias = str | PathLike[str]
_Pair: TypeAlias = tuple[float, float]
_Color: TypeAlias = Literal["gray", "blue", "green", "yellow", "orange", "red", "purple"]

class Error(Exception):
    """Bad input, or a file that cannot be used. The message has the place and the cause."""

class TrialError(Error):
    """A trial has failed. The search has lost nothing."""

@final
class Tree:
    """A behavior tree, from KDL. It never changes, and `str` gives its text."""

    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def read(path: _Path) -> Tree:
        """Reads a `.kdl` or a `.json` file, and puts its subtrees in place."""
    def save(self, path: _Path) -> None:
        """Writes the format that the extension says. It replaces a tree file, and no file of another kind."""
    @property
    def size(self) -> int:
        """The number of nodes."""

@final
class Library:
    """The nodes that a game has and that evolution may add, from KDL. `str` gives its text."""

    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def read(path: _Path) -> Library: ...
    def check(self, tree: Tree) -> list[str]:
        """Raises `Error` if the tree cannot run, and else returns its warnings."""
    def simplify(self, tree: Tree) -> Tree:
        """A tree that behaves exactly alike, and is no larger."""
    def compile(self, tree: Tree) -> bytes:
        """A `.btree` file, for a game that ships with the runtime alone."""

@final
class Status:
    """What a node or a tree answers. A leaf may give True for success and False for failure."""

    SUCCESS: ClassVar[Status]
    FAILURE: ClassVar[Status]
    RUNNING: ClassVar[Status]
    def __bool__(self) -> NoReturn: ...

@final
class Exit:
    """Why a node stops."""

    SUCCEEDED: ClassVar[Exit]
    FAILED: ClassVar[Exit]
    ABORTED: ClassVar[Exit]

@final
class Agent:
    """One NPC's place in a tree.

    `leaves` has an item or an attribute for each of the game's nodes. Each is called with the node's parameters
    as keyword arguments.

    - A condition returns a bool.
    - An action is a function that returns a `Status`. Or it is a class, of which each start makes an instance,
      with `tick()` and if it likes `exit(reason)`.
    - A decorator is such a class, with any of `supervise()`, where all but `RUNNING` aborts the child,
      `conclude(has_child_succeeded)` and `exit(reason)`.
    - A service returns nothing, and a chooser a child's index or None. A scorer first gets a child's index, and
      returns a number.

    An exception in a leaf aborts all that runs, and then comes out of the call as it is. An agent that is
    just dropped calls no `exit`, so `reset` it first. A leaf that calls its own agent gets a `RuntimeError`.
    """

    def __new__(cls, tree: Tree, library: Library, leaves: object, *, seed: int = 0) -> Self: ...
    def tick(self, seconds: float = 0.0) -> Status:
        """Lets so much game time pass, and runs the tree."""
    def interrupt(self) -> None:
        """Aborts what runs, so that the next tick starts at the root."""
    def reset(self) -> None:
        """The same, and clears cooldowns and timers."""

@final
class Experiment:
    """An experiment for a game of your own, whose table `[world]` describes it.

    `settings` override the file's keys, as `{"evolution.seed": 7}` or `{"evolution": {"seed": 7}}`. Without a file,
    `library` and `start` stand for `world.nodes` and `evolution.start`. It pickles with all that it has read.
    """

    def __new__(
        cls,
        file: _Path | None = None,
        settings: dict[str, Any] | None = None,
        *,
        library: Library | None = None,
        start: Tree | None = None,
    ) -> Self: ...
    @staticmethod
    def survival(file: _Path | None = None, settings: dict[str, Any] | None = None) -> Experiment:
        """An experiment for the survival game, as `btlab evolve` loads it."""
    @property
    def is_survival(self) -> bool: ...
    @property
    def library(self) -> Library: ...
    @property
    def start(self) -> Tree: ...
    @property
    def references(self) -> dict[str, Tree]: ...
    @property
    def game(self) -> dict[str, Any]:
        """The table `[world.game]`."""

@final
class Trial:
    """One game to play. It pickles together with its experiment, so a worker needs no files."""

    @property
    def experiment(self) -> Experiment: ...
    @property
    def id(self) -> int: ...
    @property
    def seed(self) -> int:
        """All chance in the trial must come from it."""
    @property
    def case(self) -> str: ...
    def trees(self, role: str | None = None) -> list[Tree]:
        """The tree of each agent. With none, the game plays that role in its own way."""

@final
class Outcome:
    """What came of a trial. It pickles."""

    @property
    def agent_steps(self) -> int: ...
    def records(self, role: str) -> list[list[float]]:
        """For each agent, its measures."""

@final
class Shape:
    """Something to draw in a replay. It is gray and sits on its actor, unless it is told otherwise."""

    @staticmethod
    def disc(radius: float) -> Shape: ...
    @staticmethod
    def ring(radius: float) -> Shape: ...
    @staticmethod
    def dart(radius: float) -> Shape: ...
    @staticmethod
    def rectangle(width: float, height: float) -> Shape: ...
    @staticmethod
    def outline(width: float, height: float) -> Shape: ...
    @staticmethod
    def cone(radius: float, half_angle: float) -> Shape: ...
    @staticmethod
    def line(start: _Pair, end: _Pair) -> Shape: ...
    @staticmethod
    def link(end: _Pair) -> Shape: ...
    @staticmethod
    def text(text: str) -> Shape: ...
    def at(self, place: _Pair) -> Shape: ...
    def colored(self, color: _Color) -> Shape: ...

@final
class Tally:
    """The books of one trial. An agent goes by its index from 0, and a role of None is the main one."""

    def __new__(cls, trial: Trial) -> Self: ...
    def agent(self, index: int, leaves: object, *, role: str | None = None) -> Agent:
        """An agent on the tree that the trial gives it. Its ticks count, and show in the report."""
    def add(self, index: int, measure: str, amount: float = 1.0, *, role: str | None = None) -> None:
        """A fitness event. Measures start at 0."""
    def set(self, index: int, measure: str, value: float, *, role: str | None = None) -> None: ...
    def finish(self) -> Outcome: ...
    def begin_replay(self, size: _Pair, frame_seconds: float) -> bool:
        """Call it before the first tick. If it returns False, the methods below do nothing."""
    def scenery(self, shape: Shape) -> None:
        """Adds a shape that never changes. Places run from (0, 0) at the top left."""
    def plays(self, actor: str, index: int, *, role: str | None = None) -> None:
        """Says which agent an actor is, so that its tree can be shown."""
    def pose(self, actor: str, place: _Pair, heading: float = 0.0) -> None: ...
    def show(self, actor: str, name: str, shape: Shape) -> None:
        """Draws a shape in this frame. Its name stands in the legend."""
    def sense(self, actor: str, name: str, shape: Shape) -> None:
        """The same for one that is seen only while the actor is selected."""
    def note(self, actor: str, name: str, text: str) -> None: ...
    def end_frame(self) -> None: ...

def play_survival(trial: Trial) -> Outcome:
    """Plays a trial of the survival game, without the interpreter lock."""

@final
class Source:
    @staticmethod
    def search(experiment: Experiment, out: _Path | None, resume: bool, force: bool) -> Source: ...
    @staticmethod
    def evaluation(experiment: Experiment, trees: Sequence[Tree]) -> Source: ...
    def ask(self) -> Trial | None: ...
    def tell(self, trial: Trial, outcome: Outcome) -> None: ...
    def fail(self, trial: Trial, cause: str) -> None: ...
    def play_survival(self, threads: int, progress: Callable[[float], object]) -> None: ...
    def play_on(self, pool: Any, retries: int, timeout: float | None, progress: Callable[[float], object]) -> None: ...
    def progress(self) -> float: ...
    def result(self) -> Any: ...
    def warnings(self) -> list[str]: ...
    def close(self) -> None: ...
