"""Self-contained HTML pages, for marking examples and reviewing detections."""
