"""What `help()` shows."""

import inspect

import btlab


def test_every_public_call_has_a_docstring():
    items = {name: getattr(btlab, name) for name in btlab.__all__}
    members = {
        f"{name}.{part}": getattr(item, part)
        for name, item in items.items()
        if inspect.isclass(item)
        for part, member in vars(item).items()
        if part[0] != "_" and (inspect.isroutine(member) or inspect.isdatadescriptor(member))
    }
    assert "Tally.add" in members
    assert [name for name, item in (items | members).items() if not item.__doc__] == []
