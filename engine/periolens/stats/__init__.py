"""Small statistical tools that several models share."""
