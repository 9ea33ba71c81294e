import pytest

from tests.layers.personal.scene import ALL


@pytest.fixture
def team(project):
    """A committed project for every agent, with a rule in the root and one in `sub`."""
    project.config('twin = "link"', agents=ALL)
    project.rule("basics", "- MK_TEAM says something.")
    project.rule("sub", "- MK_TEAM_SUB says more.", folder="sub")
    project.write("sub/main.py", "")
    project.ok("render")
    project.commit()
    return project
