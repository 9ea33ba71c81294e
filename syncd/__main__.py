"""The `syncd` program."""

import gc
import sys


def main() -> None:
    match sys.argv[1:]:
        # An agent waits for this before each write, and typer's parser imports pydantic.
        case ["hook", "run", agent] if agent.isalpha():
            from syncd.hooks.gate import run

            sys.exit(run(agent))
        case _:
            # A command makes many objects and little garbage, so collecting often only costs time.
            if "watch" not in sys.argv:
                gc.set_threshold(200_000)
            from syncd import cli

            try:
                cli.main()
            finally:
                gc.freeze()  # Spares the last collection, of all that is about to go anyway.


if __name__ == "__main__":
    main()
