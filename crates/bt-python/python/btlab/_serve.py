"""Makes a Python program a game that the `btlab` command can start."""

import json
import traceback
from collections.abc import Sequence

from ._native import Connection, Library
from ._pool import Play, played


def serve(
    play: Play,
    *,
    library: Library | None = None,
    measures: Sequence[str] = (),
    trial_measures: Sequence[str] = (),
    role: str | None = None,
    agents: int | None = None,
) -> None:
    """Plays trials for the btlab that has started this program by its `world.command`, until it needs no more.

    An exception in `play` is printed, and fails its trial. btlab then starts the program again.

    Args:
        play: Plays one trial. Of the trial's `experiment` it can read `library` and `game`.
        library, measures, trial_measures, role, agents: These stand for `nodes` and the keys of the same names in
            `[world]`, if the experiment does not list both its nodes and its measures.
    """
    nodes = None if library is None else str(library)
    declared = {"nodes": nodes, "measures": measures, "trial_measures": trial_measures, "role": role, "agents": agents}
    connection = Connection.open(json.dumps(declared))
    while connection is not None and (trial := connection.ask()) is not None:
        try:
            connection.tell(trial, played(play, trial))
        except Exception as error:
            traceback.print_exc()
            connection.fail(trial, f"{type(error).__name__}: {error}")
