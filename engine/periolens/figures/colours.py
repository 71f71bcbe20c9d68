"""Colours for fitted models. They hold in light and dark; the classes have their own."""

TEAL, ORANGE, GREY = "#2A9DA6", "#E69F00", "#98A1AA"
