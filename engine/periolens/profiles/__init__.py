"""Periodontal and tooth profile classes (Morelli et al. 2017), with reconstructed parameters."""
