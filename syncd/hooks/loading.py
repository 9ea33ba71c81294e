"""Imports for a hook that Python started without site-packages, to save their start-up time."""

import os
import sys
from types import ModuleType

_ADAPTERS = "syncd.adapters"
_stand_ins: list[str] = []


def translator(agent: str) -> ModuleType:
    """Import an adapter's `live` module, without the `__init__` of the packages above it."""
    package = os.path.dirname(os.path.dirname(__file__))
    folder = f"{package}/adapters"
    if not os.path.isdir(folder):  # In a checkout it lies beside the package.
        folder = f"{os.path.dirname(package)}/adapters"
    for name in ("", "/common", f"/{agent}"):
        module = ModuleType(_ADAPTERS + name.replace("/", "."))
        module.__path__ = [folder + name]
        if sys.modules.setdefault(module.__name__, module) is module:
            _stand_ins.append(module.__name__)
    return __import__(f"{_ADAPTERS}.{agent}.live", fromlist=["read"])


def everything() -> None:
    """Make all of syncd and its dependencies importable."""
    if not _stand_ins:
        return
    import gc
    import site

    gc.disable()  # The process is short-lived, and makes little garbage.
    for name in [name for name in sys.modules if name.startswith(_ADAPTERS)]:
        del sys.modules[name]
    _stand_ins.clear()
    site.main()
    # We list files unasked, in any folder, and an unpacked `.git/config` can name a program.
    inherited = os.environ.get("GIT_CONFIG_PARAMETERS", "")
    os.environ["GIT_CONFIG_PARAMETERS"] = f"{inherited} 'core.fsmonitor='".lstrip()
