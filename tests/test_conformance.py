import pytest

from conformance import real
from conformance.case import agents, comparable, recorded
from conformance.model import predict

needs_programs = pytest.mark.skipif(not real.installed(), reason="run conformance/install.sh")


@pytest.mark.parametrize("case", recorded(), ids=lambda case: case["id"])
def test_model_agrees_with_the_recorded_case(case):
    assert comparable(case, predict(case)) == comparable(case, case["expect"])


@pytest.mark.parametrize("agent", agents())
def test_cases_have_their_own_ids_and_name_their_agent(agent):
    cases = recorded(agent)

    assert len({case["id"] for case in cases}) == len(cases)
    assert {case["agent"] for case in cases} == {agent}


@needs_programs
@pytest.mark.parametrize("agent", agents())
def test_real_program_agrees_with_a_recorded_case(agent):
    case = next(case for case in recorded(agent) if case.get("touch") and case["expect"])

    assert comparable(case, real.observe(case)) == comparable(case, case["expect"])
