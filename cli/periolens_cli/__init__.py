"""The `periolens` command."""
