"""A module a command, which is its `run` function; a folder a group of commands."""
