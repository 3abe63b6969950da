"""Trees, libraries, and agents with Python leaves."""

import ast
import gc
import inspect
import pickle
import weakref
from pathlib import Path

import pytest

import btlab
from btlab import Agent, Exit, Library, Status, Tree

NODES = Library("""
    condition seen; action idle; decorator once; service look; chooser pick; scorer rate
    action walk { float speed min=0 max=9 default=2; choice gait slow fast default=slow }
""")


def leaves(log, **others):
    class Walk:
        def __init__(self, speed, gait):
            self.ticks = 0
            log.append(f"enter {speed} {gait}")

        def tick(self):
            self.ticks += 1
            return Status.RUNNING if self.ticks < 3 else Status.SUCCESS

        def exit(self, reason):
            log.append(reason)

    return {"walk": Walk, "idle": lambda: True, **others}


def test_guard_aborts_an_action_which_then_starts_afresh():
    log, sights = [], iter([False, False, True, False, False, False])
    tree = Tree("selector { guard seen abort=lower { idle }; walk gait=fast }")
    agent = Agent(tree, NODES, leaves(log, seen=lambda: next(sights)))
    running, success = Status.RUNNING, Status.SUCCESS
    assert [agent.tick() for _ in range(6)] == [running, running, success, running, running, success]
    assert log == ["enter 2.0 fast", Exit.ABORTED, "enter 2.0 fast", Exit.SUCCEEDED]


def test_time_services_choosers_scorers_and_decorators():
    class Once:
        def conclude(self, has_succeeded):
            return not has_succeeded

    log = []
    nodes = leaves(log, look=lambda: log.append("look"), pick=lambda: 1, rate=lambda child: child, once=Once)
    text = "service look interval=9 { switch pick { idle; utility_selector rate { walk; once { wait 0.3 } } } }"
    agent = Agent(Tree(text), NODES, nodes)
    assert [(agent.tick(0.1), len(log))[1] for _ in range(4)] == [1, 1, 1, 2]
    assert log == ["look", "enter 2.0 slow"]


def test_exception_in_a_leaf_comes_back_itself_after_all_that_ran_has_been_aborted():
    class Mine(Exception):
        pass

    log, thrown = [], Mine()

    def seen():
        raise thrown

    agent = Agent(Tree("parallel { walk; selector { seen; walk speed=5 } }"), NODES, leaves(log, seen=seen))
    for _ in range(2):
        with pytest.raises(Mine) as caught:
            agent.tick()
        assert caught.value is thrown and caught.traceback[-1].name == "seen"
    assert log == ["enter 2.0 slow", Exit.ABORTED] * 2


def test_misuse_is_named():
    with pytest.raises(TypeError, match="`idle` must return a Status or a bool, not None"):
        Agent(Tree("idle"), NODES, {"idle": lambda: None}).tick()
    with pytest.raises(btlab.Error, match="no node for `idle`, `seen`"):
        Agent(Tree("sequence { seen; idle }"), NODES, object())
    with pytest.raises(btlab.Error, match=r"(?s)unknown node `wlak`.*1:12.*did you mean `walk`"):
        NODES.check(Tree("sequence { wlak }"))
    agent = Agent(Tree("idle"), NODES, {"idle": lambda: agent.tick()})
    with pytest.raises(RuntimeError, match="borrowed"):
        agent.tick()
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(Status.FAILURE)
    with pytest.raises(ValueError, match="seconds"):
        agent.tick(-1)


def test_npc_that_holds_its_own_agent_is_collected():
    class Npc:
        def idle(self):
            return True

    npc = Npc()
    npc.agent = Agent(Tree("idle"), NODES, npc)
    watched = weakref.ref(npc)
    del npc
    gc.collect()
    assert watched() is None


def test_trees_and_libraries_survive_files_and_pickles(tmp_path):
    tree = Tree("sequence { sequence { walk speed=0.1 } }")
    for name in ["é.kdl", "a.json"]:
        tree.save(tmp_path / name)
        assert Tree.read(tmp_path / name) == tree
    library, copy = pickle.loads(pickle.dumps((NODES, tree)))
    assert (copy, hash(copy), library.compile(copy)) == (tree, hash(tree), NODES.compile(tree))
    assert pickle.loads(pickle.dumps(Status.RUNNING)) == Status.RUNNING
    assert library.simplify(tree) == Tree("walk speed=0.1")


def test_parameters_reach_a_leaf_by_name_whatever_their_order():
    class Npc:
        def same(self, near, far):
            return near < far

        def swapped(self, far, near):
            return near < far

        def late(self, scale=1, *, near, far):
            return scale * near < far

        @staticmethod
        def static(near, far):
            return near < far

    names = ["same", "swapped", "late", "static"]
    values = "{ integer near min=0 max=9 default=2; integer far min=0 max=9 default=3 }"
    library = Library("\n".join(f"condition {name} {values}" for name in names))
    assert [Agent(Tree(name), library, Npc()).tick() for name in names] == [Status.SUCCESS] * 4


def test_help_shows_every_docstring_of_the_stubs():
    def check(owner, nodes):
        for node in nodes:
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
                assert inspect.getdoc(getattr(owner, node.name)) == ast.get_docstring(node), node.name
                yield node.name
                yield from check(getattr(owner, node.name), node.body)

    stubs = Path(btlab.__file__).with_name("_native.pyi").read_text(encoding="utf-8")
    assert {"Agent", "tick", "TrialError"} <= set(check(btlab, ast.parse(stubs).body))
