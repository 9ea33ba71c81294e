import os
import sys

import pytest


@pytest.fixture
def on_path(monkeypatch):
    """The syncd under test, for hooks that start it by name."""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
