"""Replaces parts of Ansible. A part that is missing is an AttributeError, which ends the rehearsal before it starts."""

from __future__ import annotations

import functools
from typing import Any, Callable

Function = Callable[..., Any]


def around(owner: object, name: str, wrapper: Function) -> None:
    """Has calls of owner.name go to wrapper, which gets the original as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, wrapped)


def instead(owner: object, name: str, answer: object) -> None:
    """Has owner.name do nothing but return the answer."""
    around(owner, name, lambda *_, **__: answer)
