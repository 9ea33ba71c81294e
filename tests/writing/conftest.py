import pytest

from syncd.files import disk
from tests.writing.scene import lay_out


@pytest.fixture
def root(tmp_path):
    return lay_out(tmp_path.resolve() / "scene")


@pytest.fixture(params=["swap", "no swap"])
def any_system(request, monkeypatch):
    """Runs a test again as on a system with no call that exchanges two files."""
    if request.param == "no swap":
        monkeypatch.setattr(disk, "_system_call", lambda name: None)
