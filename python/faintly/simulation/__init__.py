"""Seeded videos of faint objects and scenes of silhouettes, with their truth."""

from .scenes import Simulation, simulate

__all__ = ["Simulation", "simulate"]
