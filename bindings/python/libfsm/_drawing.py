"""Diagrams, for a chart, a machine or a crowd."""

from typing import Literal, get_args

from . import _structs
from ._catalog import Catalog
from ._convert import choice
from ._errors import Error, GraphvizError
from ._library import decode, native

DiagramFormat = Literal["mermaid", "dot", "svg"]


def render_svg(dot: str) -> str:
    import subprocess  # It would be a large part of the package's time to import.

    try:
        result = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True)
    except OSError as error:
        raise GraphvizError(f"SVG needs Graphviz's `dot` on the path: {error.strerror}") from None
    if result.returncode != 0:
        raise GraphvizError(f"Graphviz could not draw the chart: {decode(result.stderr).strip()}")
    return decode(result.stdout)


class Drawing(Catalog):
    """In a notebook it displays as its diagram."""

    def draw(self, format: DiagramFormat = "mermaid") -> str:
        """The diagram as text. A machine's marks its active states; a crowd's counts its agents.

        "svg" needs Graphviz.
        """
        choice(format, get_args(DiagramFormat), "format")
        source = _structs.DIAGRAM_MERMAID if format == "mermaid" else _structs.DIAGRAM_DOT
        text = self._read_text(native.fsm_draw, source)
        return render_svg(text) if format == "svg" else text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.draw("svg")}
        except GraphvizError:
            return {"text/vnd.mermaid": self.draw("mermaid")}
        except Error:  # It is closed or half built, and the notebook shows its repr.
            return {}
