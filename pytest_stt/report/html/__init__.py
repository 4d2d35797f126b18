"""The HTML report: one file that works offline.

The modules here prepare plain values. `templates/`, `styles/` and `scripts/` draw them.
"""

from pytest_stt.report.html.page import render

__all__ = ["render"]
