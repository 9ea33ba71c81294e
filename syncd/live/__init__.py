"""What runs inside a connected agent's hook. It runs on every tool call, so it imports little."""
