"""Reads a node library from the annotations of a class."""

import inspect
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType, MethodType, NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ._native import Status

WIDEST = {int: (-(2**63), 2**63 - 1), float: (-sys.float_info.max, sys.float_info.max)}


@dataclass(frozen=True)
class Between:
    """The range of a number, as in `Annotated[float, Between(0, 5)]`. Evolution draws values from it."""

    min: float
    max: float


@dataclass(frozen=True)
class Key:
    """Makes an attribute or a property a typed key, as in `health: Annotated[float, Key(), Between(0, 100)]`."""

    sensed: bool = True
    """Whether the game writes it. Evolution adds nodes that set a key only if it does not."""


def library_json(game: type) -> str:
    """Returns the library of `Library.of`, as the text of a JSON file."""
    if not isinstance(game, type):
        raise TypeError(f"a library is made from a class, not from {game!r}")
    public = {name: member for name, member in inspect.getmembers(game) if not name.startswith("_")}
    hints = _hints(game)
    hints |= {name: _returned(member.fget) for name, member in public.items() if isinstance(member, property)}
    hints |= {name: _returned(member.func) for name, member in public.items() if isinstance(member, cached_property)}
    nodes = [node for name, member in public.items() if (node := _node(name, member))]
    return json.dumps({"keys": list(_keys(hints)), "nodes": nodes})


def _hints(owner: object) -> dict[str, Any]:
    return get_type_hints(owner, include_extras=True)


def _returned(function: Any) -> object:
    """Evaluates only this annotation, since the others of a method that is no node may name unimported types."""
    only = SimpleNamespace(__annotations__={"return": getattr(function, "__annotations__", {}).get("return", object)})
    try:
        return get_type_hints(only, getattr(inspect.unwrap(function), "__globals__", {}), include_extras=True)["return"]
    except NameError:
        return None


def _keys(hints: dict[str, Any]) -> Iterator[dict[str, object]]:
    for name, hint in hints.items():
        for mark in _unwrap(hint)[1]:
            if mark is Key or isinstance(mark, Key):
                values = _range(hint)
                yield {
                    "name": name,
                    "type": values if values not in (None, "text") else "handle",
                    "sensed": mark.sensed,
                }


def _node(name: str, member: object) -> dict[str, object] | None:
    function: Callable[..., object]
    if isinstance(member, type) and hasattr(member, "tick"):
        role, function = "action", member.__init__  # type: ignore[misc]
    elif not isinstance(member, FunctionType | MethodType):
        return None
    elif (returned := _returned(member)) is bool:
        role, function = "condition", member
    elif returned is Status or (get_origin(returned) in (Union, UnionType) and Status in get_args(returned)):
        role, function = "action", member
    else:
        return None
    parameters = (
        inspect.signature(function).parameters.values() if isinstance(function, FunctionType | MethodType) else []
    )
    given = [_parameter(name, own, _hints(function).get(own.name)) for own in parameters if own.name != "self"]
    about = (inspect.getdoc(member) or "").partition("\n")[0].removesuffix(".")
    return {"name": name, "role": role, "about": about, "params": given}


def _parameter(node: str, parameter: inspect.Parameter, hint: object) -> dict[str, object]:
    values = _range(hint)
    if values is None or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise TypeError(
            f"`{parameter.name}` of the node `{node}` must be a bool, int, float, str or Literal of strings\n"
            f"help: if `{node}` is no node, begin its name with `_`"
        )
    declared: dict[str, object] = {"name": parameter.name, "range": values}
    declared["positional"] = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
    if parameter.default is None:
        declared["optional"] = True
    elif parameter.default is not parameter.empty:
        declared["default"] = parameter.default
    return declared


def _unwrap(hint: object) -> tuple[object, list[Any]]:
    """Returns a type without `Annotated` and without `| None`, and what it was annotated with."""
    origin, (first, *rest) = get_origin(hint), [own for own in get_args(hint) if own is not NoneType] or [None]
    if origin is Annotated or (origin in (Union, UnionType) and not rest):
        kind, marks = _unwrap(first)
        return kind, marks + rest
    return hint, []


def _range(hint: object) -> object:
    kind, marks = _unwrap(hint)
    if kind is int or kind is float:
        limits = next(((mark.min, mark.max) for mark in marks if isinstance(mark, Between)), WIDEST[kind])
        return {"integer" if kind is int else "float": limits}
    if get_origin(kind) is Literal and all(isinstance(word, str) for word in get_args(kind)):
        return {"choice": get_args(kind)}
    return "boolean" if kind is bool else "text" if kind is str else None
