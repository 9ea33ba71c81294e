"""What the daemon's status file must hold to be believed."""

from typing import Any

from syncd.daemon.condition import State

_PROBLEM = {"code": str, "message": str, "hint": str, "path": str, "line": int | None}
_PROJECT = {
    "path": str,
    "state": tuple(State),
    "since": str,
    "problems": [_PROBLEM],
    "plans": int,
    "told": [str],
}
_STATUS = {
    "pid": int,
    "since": str,
    "all": bool,
    "watches": int,
    "shortfall": str,
    "projects": [_PROJECT],
}


def fits(value: Any, shape: Any = _STATUS) -> bool:
    """A shape is a dict of shapes, a list of one shape, a tuple of choices, or a type."""
    if isinstance(shape, dict):
        has_keys = isinstance(value, dict) and value.keys() == shape.keys()
        return has_keys and all(fits(value[key], shape[key]) for key in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(each, shape[0]) for each in value)
    return value in shape if isinstance(shape, tuple) else isinstance(value, shape)
