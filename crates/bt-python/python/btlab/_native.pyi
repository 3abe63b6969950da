from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, ClassVar, Literal, NoReturn, TypeAlias, final

from typing_extensions import Self

__all__ = [
    "Agent",
    "ChoiceLog",
    "Connection",
    "Error",
    "Exit",
    "Experiment",
    "GameError",
    "Library",
    "Outcome",
    "Shape",
    "Signature",
    "Source",
    "Status",
    "Tally",
    "Tree",
    "Trial",
    "TrialError",
    "World",
    "play_survival",
]

_Path: TypeAlias = str | PathLike[str]
_Pair: TypeAlias = tuple[float, float]
_Color: TypeAlias = Literal["gray", "blue", "green", "yellow", "orange", "red", "purple", "pink", "brown"]

class Error(Exception):
    """The input is invalid, or a file cannot be used. The message gives the place and the cause."""

class TrialError(Error):
    """A trial has failed. The search has lost nothing."""

class GameError(TrialError):
    """No trial can be played, whatever its trees: the game cannot be started, or the executor is broken."""

@final
class Tree:
    """An immutable behavior tree, parsed from KDL text. `str` returns its text."""

    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def read(path: _Path, library: Library | None = None) -> Tree:
        """Reads a `.kdl` or a `.json` file, and inlines its subtrees."""
    def save(self, path: _Path) -> None:
        """Writes the tree in the format of the path's extension. It replaces a tree file, but no other file."""
    @property
    def size(self) -> int:
        """The number of nodes."""

@final
class Signature:
    """One of a game's nodes, as its library declares it."""

    @property
    def name(self) -> str:
        """The node's name in a tree."""
    @property
    def kind(self) -> Literal["action", "condition", "decorator", "service", "composite", "chooser", "scorer"]:
        """The part that the node plays in a tree."""
    @property
    def about(self) -> str:
        """The library's description of the node."""
    @property
    def parameters(self) -> list[dict[str, Any]]:
        """Each has a `name`, a `range` such as `{"float": [0.0, 1.0]}`, and perhaps a `default` and `positional`."""

@final
class Library:
    """The nodes that a game has and those that evolution may add, parsed from KDL text. `str` returns its text."""

    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def read(path: _Path) -> Library:
        """Reads a node library from a KDL or JSON file."""
    @staticmethod
    def of(game: type) -> Library:
        """Makes a library from a class's annotations.

        A public method that returns `bool` is a condition, and one that returns `Status` is an action, as is a nested
        class with a `tick` method. An attribute or a property that is annotated with `Key` is a typed key.
        """
    @property
    def nodes(self) -> list[Signature]:
        """The game's own nodes, in the order of their names."""
    def check(self, tree: Tree) -> list[str]:
        """Raises `Error` if the tree cannot run, and otherwise returns its warnings."""
    def simplify(self, tree: Tree) -> Tree:
        """Returns a tree that behaves in exactly the same way, and is no larger."""
    def compile(self, tree: Tree) -> bytes:
        """Returns the bytes of a `.btree` file, for a game that ships with the runtime alone."""

@final
class Status:
    """What a node or a tree returns from a tick. A leaf may return True for success and False for failure."""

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
    """The state of one NPC in a tree.

    `leaves` has an item or an attribute for each of the game's nodes. Each is called with the node's parameters
    as keyword arguments.

    - A condition returns a bool.
    - An action is a function that returns a `Status`. It can also be a class with `tick()` and optionally
      `exit(reason)`, and each start of the action then makes a new instance.
    - A decorator is a class with any of `supervise()`, `conclude(has_child_succeeded)` and `exit(reason)`. If
      `supervise` returns anything but `RUNNING`, the child is aborted.
    - A service returns nothing. A chooser returns a child's index or None. A scorer gets a child's index as its first
      argument, and returns a number.

    An exception in a leaf aborts all running nodes, and then propagates from the call unchanged. An agent that is
    garbage collected calls no `exit`, so `reset` it first. A leaf that calls its own agent gets a `RuntimeError`.
    """

    def __new__(cls, tree: Tree, library: Library, leaves: object, *, seed: int = 0) -> Self: ...
    def tick(self, seconds: float = 0.0) -> Status:
        """Advances the game time by `seconds`, and ticks the tree."""
    def interrupt(self) -> None:
        """Aborts the running nodes, so that the next tick starts at the root."""
    def reset(self) -> None:
        """Aborts the running nodes, and clears cooldowns and timers."""

@final
class Experiment:
    """An experiment for a game of your own, which the table `[world]` describes.

    `settings` override the file's keys, as `{"evolution.seed": 7}` or `{"evolution": {"seed": 7}}`. Without a file,
    `library` and `start` stand for `world.nodes` and `evolution.start`. It pickles with every file that it has read.

    If it has a `world.command` and lacks its nodes or its measures, making it starts the game to ask for them.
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
    def is_survival(self) -> bool:
        """Whether its world is the built-in zombie game."""
    @property
    def has_command(self) -> bool:
        """Whether `world.command` names a program that plays the trials."""
    @property
    def library(self) -> Library:
        """The nodes of the main role."""
    @property
    def start(self) -> Tree:
        """The first tree that the search starts from."""
    @property
    def references(self) -> dict[str, Tree]:
        """The trees that the winner is compared with, by name."""
    @property
    def game(self) -> dict[str, Any]:
        """The table `[world.game]`."""

@final
class Trial:
    """One game to play. It pickles together with its experiment, so a worker needs no files."""

    @property
    def experiment(self) -> Experiment:
        """The experiment that the trial belongs to."""
    @property
    def id(self) -> int:
        """The number by which the search knows the trial."""
    @property
    def seed(self) -> int:
        """The seed that all randomness in the trial must come from."""
    @property
    def seed32(self) -> int:
        """The seed's lowest 31 bits, for a generator that takes no more, such as `numpy.random.seed`."""
    @property
    def case(self) -> str:
        """The name of the set-up to play, such as a level."""
    def trees(self, role: str | None = None) -> list[Tree]:
        """The tree of each agent of a role. If the list is empty, the game plays that role in its own way."""

@final
class Outcome:
    """What the game measured in a trial. It can be pickled."""

    @property
    def agent_steps(self) -> int:
        """How often the trial's agents were ticked, all together."""
    def records(self, role: str) -> list[list[float]]:
        """One record for each agent of a role, with a number for each of that role's measures."""

@final
class Shape:
    """Something to draw in a replay. By default it is gray, and it moves with its actor."""

    @staticmethod
    def disc(radius: float) -> Shape:
        """A filled circle."""
    @staticmethod
    def ring(radius: float) -> Shape:
        """The outline of a circle."""
    @staticmethod
    def dart(radius: float) -> Shape:
        """A filled circle with a point, which shows the way that its actor faces."""
    @staticmethod
    def rectangle(width: float, height: float) -> Shape:
        """A filled rectangle."""
    @staticmethod
    def outline(width: float, height: float) -> Shape:
        """The outline of a rectangle."""
    @staticmethod
    def cone(radius: float, half_angle: float) -> Shape:
        """A field of view along its actor's heading. The angle is in radians."""
    @staticmethod
    def line(start: _Pair, end: _Pair) -> Shape:
        """A line between two places in the field."""
    @staticmethod
    def link(end: _Pair) -> Shape:
        """A line from its actor to a place in the field."""
    @staticmethod
    def text(text: str) -> Shape:
        """A label."""
    def at(self, place: _Pair) -> Shape:
        """The same shape at a place in the field, where it does not move with its actor."""
    def colored(self, color: _Color) -> Shape:
        """The same shape in a color."""

@final
class Tally:
    """Collects one trial's measures and replay.

    An agent is identified by its index from 0. A `role` of None means the main role.
    """

    def __new__(cls, trial: Trial) -> Self: ...
    def agent(self, index: int, leaves: object, *, role: str | None = None) -> Agent:
        """Makes an agent that runs the trial's tree for this index. Its ticks count, and show in the report."""
    def add(self, index: int, measure: str, amount: float = 1.0, *, role: str | None = None) -> None:
        """Adds to one of an agent's measures, which all start at 0."""
    def set(self, index: int, measure: str, value: float, *, role: str | None = None) -> None:
        """Replaces the value of one of an agent's measures."""
    def finish(self) -> Outcome:
        """Ends the trial, and returns its outcome."""
    def begin_replay(self, size: _Pair, frame_seconds: float) -> bool:
        """Begins a replay if the trial wants one. Call it before the first tick.

        If it returns False, the methods below do nothing.
        """
    def scenery(self, shape: Shape) -> None:
        """Adds a shape that never changes. Positions start at (0, 0) in the top left corner."""
    def plays(self, actor: str, index: int, *, role: str | None = None) -> None:
        """Ties an actor to an agent, so that its tree can be shown."""
    def pose(self, actor: str, place: _Pair, heading: float = 0.0) -> None:
        """Places an actor in this frame. The heading is in radians."""
    def show(self, actor: str, name: str, shape: Shape) -> None:
        """Draws a shape in this frame. Its name appears in the legend."""
    def sense(self, actor: str, name: str, shape: Shape) -> None:
        """Like `show`, but the shape is shown only while the actor is selected."""
    def note(self, actor: str, name: str, text: str) -> None:
        """Shows a text in this frame while the actor is selected."""
    def end_frame(self) -> None:
        """Ends a frame of the replay."""

def play_survival(trial: Trial) -> Outcome:
    """Plays a trial of the survival game. It releases the interpreter lock meanwhile."""

@final
class Connection:
    @staticmethod
    def open(declaration: str) -> Connection | None: ...
    def ask(self) -> Trial | None: ...
    def tell(self, trial: Trial, outcome: Outcome) -> None: ...
    def fail(self, trial: Trial, cause: str) -> None: ...

@final
class World:
    def __new__(cls, experiment: Experiment, threads: int | None) -> Self: ...
    def play(self, trial: Trial) -> Outcome: ...
    def log_into(self, folder: _Path) -> None: ...
    def close(self) -> None: ...

@final
class ChoiceLog:
    def __new__(cls, file: _Path | None) -> Self: ...
    def __len__(self) -> int: ...
    def save(self, file: _Path) -> None: ...
    def breeding(self, experiment: Experiment, trials: int) -> Source: ...
    def add_trees(self, breeding: Source) -> int: ...
    def question(self, experiment: Experiment, number: int) -> tuple[Trial, Trial] | None: ...
    def choose(self, better: str) -> None: ...
    def take_back(self) -> None: ...
    def learned(self) -> dict[str, Any]: ...
    def apply(self, experiment: Experiment) -> Experiment: ...

@final
class Source:
    @staticmethod
    def search(experiment: Experiment, out: _Path | None, resume: bool, force: bool) -> Source: ...
    @staticmethod
    def evaluation(experiment: Experiment, trees: Sequence[Tree]) -> Source: ...
    def ask(self) -> Trial | None: ...
    def tell(self, trial: Trial, outcome: Outcome) -> None: ...
    def fail(self, trial: Trial, cause: str) -> None: ...
    def play_in(self, world: World, progress: Callable[[float], object]) -> None: ...
    def play_on(
        self, pool: Any, retries: int | None, timeout: float | None, progress: Callable[[float], object]
    ) -> None: ...
    def progress(self) -> float: ...
    def result(self) -> Any: ...
    def warnings(self) -> list[str]: ...
    def close(self) -> None: ...
