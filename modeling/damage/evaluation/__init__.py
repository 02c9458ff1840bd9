"""Measures the classifiers on posts that they have not learnt from."""
