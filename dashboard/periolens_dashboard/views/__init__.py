"""A module a page, which is its `show` function."""
