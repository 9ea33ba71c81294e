"""The `syncd` program."""

import sys


def main() -> None:
    match sys.argv[1:]:
        # An agent waits for this before each write, and typer's parser imports pydantic.
        case ["hook", "run", agent] if agent.isalpha():
            from syncd.hooks.gate import run

            sys.exit(run(agent))
        case _:
            from syncd import cli

            cli.main()


if __name__ == "__main__":
    main()
