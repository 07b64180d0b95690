"""Correlation filter designs."""
