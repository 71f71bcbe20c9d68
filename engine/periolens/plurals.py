"""A count with its noun."""


def counted(number: float, noun: str) -> str:
    """Such as "1 site", "3 teeth" or "1,200 exams"."""
    plural = noun.replace("tooth", "teeth") if noun.endswith("tooth") else f"{noun}s"
    return f"{number:,.0f} {noun if number == 1 else plural}"
