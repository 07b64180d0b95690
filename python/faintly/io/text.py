"""Text files, whatever saved them."""

from pathlib import Path

from charset_normalizer import from_bytes


def read_text(path: Path) -> str:
    decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise ValueError(f"{path} is not a text file")
    return str(decoded)
