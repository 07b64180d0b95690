"""Scoring detections against the truth."""

from .result import Evaluation
from .scoring import evaluate

__all__ = ["Evaluation", "evaluate"]
