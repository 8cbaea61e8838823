"""Wakes workers."""


def wake(count: int = 1) -> None:
    pass
