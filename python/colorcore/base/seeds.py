"""The seeds of one game depend on the run's seed and the game's number, and on nothing else."""

from hashlib import blake2b


def derive(seed: int, use: str, number: int) -> int:
    """A seed that is unrelated to those for any other use or number. Stored runs rely on it."""
    return int.from_bytes(blake2b(f"{seed} {use} {number}".encode(), digest_size=8).digest())
