"""Export or rebuild the parameters of the profile classes."""
