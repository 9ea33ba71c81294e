"""What a connected agent is owed: the rules that apply, less what it has had.

`gathering` works it out once, into a `Catalogue`. `catalogue`, `ledger`, `remainder` and `replies`
then run on every tool call, so they import next to nothing.
"""
