"""Replays recorded cases against the real programs, to find what a new release changed."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from conformance.case import Case, agrees, save
from conformance.real import ProbeError, observe


def observe_all(cases: Sequence[Case], jobs: int) -> Iterator[tuple[Case, list[str] | ProbeError]]:
    def attempt(case: Case) -> list[str] | ProbeError:
        try:
            return observe(case)
        except ProbeError as error:
            return error

    with ThreadPoolExecutor(jobs) as pool:
        yield from zip(cases, pool.map(attempt, cases), strict=True)


def replay(cases: Sequence[Case], record: bool, jobs: int) -> int:
    same = changed = failed = 0
    for case, seen in observe_all(cases, jobs):
        if isinstance(seen, ProbeError):
            failed += 1
            print(f"{case['id']}: did not run: {seen}", flush=True)
        elif "expect" in case and agrees(case, seen):
            same += 1
        else:
            changed += 1
            before = " ".join(case.get("expect", ["(never)"]))
            print(f"{case['id']}\n  recorded: {before}\n  now:      {' '.join(seen)}", flush=True)
            if record:
                save(case | {"expect": seen})
    print(f"{same} same, {changed} {'recorded' if record else 'differ'}, {failed} did not run")
    return 1 if failed or (changed and not record) else 0
