"""What all figures share. Users' text goes into captions and never into a figure."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import matplotlib.style
from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#1f6fb2", "#d9730d", "#8a94a0"
DIMENSION_COLOURS = {"h0": BLUE, "h1": ORANGE}

_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "svg.hashsalt": "libreward",  # With no date either, one input gives one file.
    "text.parse_math": False,
}

Arguments = ParamSpec("Arguments")


def as_image(draw: Callable[Arguments, Figure]) -> Callable[Arguments, str]:
    """Makes a function that draws a figure give the `src` of an image instead."""

    @wraps(draw)
    def source(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> str:
        image = io.BytesIO()
        with matplotlib.style.context(["default", _STYLE]):
            draw(*arguments, **keywords).savefig(image, format="svg", dpi=200, metadata={"Date": None})
        return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()

    return source
