"""Checksums of whole files that are the same in every checkout."""

import hashlib


def is_binary(data: bytes) -> bool:
    """Whether git takes the data for binary, and so changes no line ending in it."""
    return b"\0" in data


def with_lf(data: bytes) -> bytes:
    return data if is_binary(data) else data.replace(b"\r\n", b"\n")


def digest(data: bytes) -> str:
    return hashlib.sha256(with_lf(data)).hexdigest()
