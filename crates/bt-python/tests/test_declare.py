"""Libraries from annotated classes, and typed keys."""

from typing import Annotated, Literal

import pytest

import btlab
from btlab import Agent, Between, Key, Library, Status, Tree


class Wolf:
    hunger: Annotated[float, Key(), Between(0, 1)] = 0.0
    mood: Annotated[Literal["calm", "wild"] | None, Key(sensed=False)] = None
    fur: str = "gray"

    def __init__(self):
        self.log = []

    @property
    def is_night(self) -> Annotated[bool, Key()]:
        return True

    def smells(self, within: Annotated[int, Between(1, 9)] = 3) -> bool:
        """Is a sheep this near?

        Only programmers read this.
        """
        return within > 2

    def run(self, *, gait: Literal["trot", "dash"] = "trot") -> Status | bool:
        self.log.append(gait)
        return Status.SUCCESS

    def helper(self, anything: "NotImported") -> int:  # noqa: F821
        return anything


def test_a_class_gives_the_library_that_a_user_would_write():
    written = Library("""
        key hunger float min=0 max=1 sensed=#true
        key mood choice calm wild
        key is_night boolean sensed=#true
        action run { choice gait trot dash default=trot }
        condition smells about="Is a sheep this near?" { integer within min=1 max=9 default=3 positional=#true }
    """)
    assert str(Library.of(Wolf)) == str(written)


def test_a_parameter_without_a_usable_type_is_refused_by_name():
    class Vague:
        def bite(self, where: list) -> Status: ...

    with pytest.raises(TypeError, match="`where` of the node `bite`"):
        Library.of(Vague)


def test_built_in_nodes_read_and_write_attributes():
    wolf = Wolf()
    tree = Tree("""selector {
        guard compare hunger above 0.5 { sequence { compare is_night is #true; set mood wild; smells; run gait=dash } }
        clear mood
    }""")
    agent = Agent(tree, Library.of(Wolf), wolf)
    wolf.hunger = 0.9
    assert (agent.tick(), wolf.mood, wolf.log) == (Status.SUCCESS, "wild", ["dash"])
    wolf.hunger = 0.1
    assert (agent.tick(), wolf.mood) == (Status.SUCCESS, None)
    wolf.hunger = "much"
    with pytest.raises(TypeError, match="`hunger` must be a number"):
        agent.tick()


def test_a_game_that_only_publishes_a_number_gets_its_threshold_evolved():
    def play(trial):
        tally, wolf = btlab.Tally(trial), Wolf()
        agent = tally.agent(0, wolf)
        for step in range(20):
            wolf.hunger, wolf.log = step / 20, []
            agent.tick()
            tally.add(0, "right", ("dash" in wolf.log) == (step >= 14))
        return tally.finish()

    settings = {"world.measures": ["right"], "fitness": {"right": 1, "size": -0.01}, "evolution.trials": 1500}
    settings["evolution.target"] = 19.9
    best = btlab.evolve(btlab.Experiment(settings=settings, library=Library.of(Wolf)), play).best
    assert best.mean > 19.9 and "compare hunger" in str(best.tree)


def test_vectors_and_handles_are_compared_by_equality_and_copied():
    library = Library("key here vector; key goal vector; key foe handle; key last handle")
    keys = {"here": tuple([1.0, 2.0]), "goal": tuple([1.0, 2.0]), "foe": ["orc"]}  # noqa: C409
    agent = Agent(Tree('sequence { compare here is "{goal}"; set last "{foe}" }'), library, keys)
    assert agent.tick() == Status.SUCCESS and keys["last"] is keys["foe"]
    keys["goal"] = (1.0, 3.0)
    assert agent.tick() == Status.FAILURE
