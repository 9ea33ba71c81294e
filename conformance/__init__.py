"""Holds the loader models to the real agent programs. See docs/conformance.md."""
