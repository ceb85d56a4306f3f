"""Shares as text."""


def percent(share: float) -> str:
    """A share with one decimal, or as many as it takes not to pass for all or for none."""
    digits = 1
    while 0 < share < 1 and digits < 6 and round(100 * share, digits) in (0, 100):
        digits += 1
    return f"{share:.{digits}%}"
