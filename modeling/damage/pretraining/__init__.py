"""Builds the pre-trained parts from other disasters. Only this package needs torch (the `tuning` extra)."""
