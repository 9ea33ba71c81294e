"""What instructions cost. They are sent again with every request, mostly from a prompt cache."""

from dataclasses import dataclass

from syncd.errors import UsageError
from syncd.wording import count

# Multiples of the base price for input.
CACHE_READ = 0.1
SHORT_CACHE_WRITE = 1.25  # Kept for five minutes.
LONG_CACHE_WRITE = 2.0  # Kept for an hour.


@dataclass(frozen=True)
class Day:
    """One person's working day with one agent."""

    requests: int = 200
    cache_writes: int = 10  # Requests that find the cache cold. At most all of them count.
    price: float = 3.0  # Dollars for a million input tokens.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 <= value <= 10**9:
                message = f"--{name.replace('_', '-')} cannot be {value}"
                raise UsageError(message, "Give a number from 0 to a billion.")

    @property
    def writes(self) -> int:
        return min(self.cache_writes, self.requests)

    def costs(self, tokens: int) -> list[float]:
        """Return the dollars that the tokens cost, with the short-lived cache and the long one."""
        reads = (self.requests - self.writes) * CACHE_READ
        rates = SHORT_CACHE_WRITE, LONG_CACHE_WRITE
        return [tokens * (self.writes * rate + reads) * self.price / 1e6 for rate in rates]

    def __str__(self) -> str:
        return (
            f"A day is {count(self.requests, 'request')} at ${self.price:g} a million tokens: "
            f"{count(self.writes, 'cache write')} at {SHORT_CACHE_WRITE:g} times that (5 min) or "
            f"{LONG_CACHE_WRITE:g} times (1 hour), and cache reads at {CACHE_READ:g} times."
        )


def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
