"""The colour of a risk. The scale is continuous: the paper draws no line between good and bad."""

import numpy as np

_RISKS = (0.02, 0.06, 0.2, 0.5)
_RGB = np.array([(255, 247, 222), (253, 212, 140), (244, 133, 72), (140, 29, 4)])


def risk_colours(risk: float) -> tuple[str, str]:
    """A fill, and black or white to write on it."""
    red, green, blue = (round(np.interp(risk, _RISKS, channel)) for channel in _RGB.T)
    return f"#{red:02X}{green:02X}{blue:02X}", "#FFFFFF" if risk > 0.35 else "#000000"
