"""Ranking the filter designs on marked frames."""
