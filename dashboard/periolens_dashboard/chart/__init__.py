"""The tooth chart: a browser widget and its Python side."""
