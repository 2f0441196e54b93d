"""Pictures of a plan: its triangle with the cores in colour, and a timeline for each core."""

import io
import os
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ..._util.coerce import iterator_of
from ..._util.errors import InvalidParameters, PqisoError
from ..._util.files import write_output
from ..._util.own_files import sealed
from .._schedule import Plan, Schedule, machine_of
from .describe import as_plan
from .drawing import PALETTE, check_drawable
from .wording import headline

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_INCHES = 50
_FORMATS = ("png", "svg", "pdf")
# These differ in lightness, so that they survive grey print and are not taken for cores.
_KINDS = {
    "mul": ("multiplication", "#252525"),
    "eval": ("evaluation", "#9aa5b1"),
    "extra": ("extra point", "#e3dcc4"),
    "construct": ("construction", "#882255"),
    "ladder": ("ladder", "#5f7a8c"),
}


def check_picture(path: str | os.PathLike[str] | None) -> str:
    """The format that a file name asks for. Raises unless such a picture can be drawn here."""
    suffix = "png" if path is None else Path(path).suffix.lower().lstrip(".")
    if suffix not in _FORMATS:
        raise InvalidParameters(f"{path}: a picture's name must end in .png, .svg or .pdf")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise PqisoError("drawing needs matplotlib: pip install 'pqiso[plot]'") from None
    return suffix


def _draw_triangle(axes: "Axes", plan: Plan, colours: list[Any], labels: bool) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D
    from matplotlib.ticker import MaxNLocator

    e, width = plan.leaves, min(max(200 / plan.leaves, 0.4), 3)
    segments, cores, spacing = [], [], max(e // 60, 1)
    marks = {(column, e - 1 - column): ("o", "black") for column in range(e)}
    for op in plan.operations:
        x, y = op.column, op.row
        if op.kind in ("mul", "eval"):
            if op.row < 0 and op.point is not None:  # above the triangle
                y = -(op.point + 1) * spacing
            segments.append([(x, y), (x, y + 1) if op.kind == "mul" else (x + 1, y)])
            cores.append(colours[op.core])
        else:
            marks[x, y] = ("D" if op.kind == "ladder" else marks[x, y][0], colours[op.core])
    axes.add_collection(LineCollection(segments, colors=cores, linewidths=width))
    handles = [
        Line2D([], [], color=colour, linewidth=3, label=f"core {core}")
        for core, colour in enumerate(colours)
        if len(colours) <= 16 or core % (len(colours) // 8) == 0
    ]
    for marker, label, size in (("o", "kernel", 2.4 * width), ("D", "from a ladder", 7)):
        chosen = {place: colour for place, (shape, colour) in marks.items() if shape == marker}
        if chosen:
            xs, ys = zip(*chosen, strict=True)
            axes.scatter(xs, ys, size**2, [*chosen.values()], marker=marker, linewidths=0, zorder=3)
            handles.append(Line2D([], [], color="black", marker=marker, linestyle="", label=label))
    if labels and any(op.row < 0 for op in plan.operations):
        axes.annotate(
            "extra points", (e, -spacing), (6, 0), textcoords="offset points", va="center"
        )
    if labels:
        axes.legend(handles=handles, loc="lower right", frameon=False)
    axes.set(aspect="equal", xlabel="column: isogenies applied", ylabel="row: multiplications")
    axes.margins(0.02)
    axes.autoscale_view()
    axes.yaxis.set_inverted(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _draw_timeline(axes: "Axes", plan: Plan, colours: list[Any], labels: bool) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch

    boxes, faces, kinds = [], [], set()
    for op, cost in zip(plan.operations, machine_of(plan).durations(plan.operations), strict=True):
        kind = op.kind if op.row >= 0 else "extra"
        end, top, bottom = op.start + cost, op.core - 0.4, op.core + 0.4
        boxes.append([(op.start, top), (end, top), (end, bottom), (op.start, bottom)])
        faces.append(_KINDS[kind][1])
        kinds.add(kind)
    outline = 0.5 if len(boxes) < 150 * len(colours) else 0
    axes.add_collection(
        PolyCollection(
            boxes, facecolors=faces, edgecolors="white", linewidths=outline, antialiaseds=False
        )
    )
    handles: list[Any] = [
        Patch(color=colour, label=label)
        for kind, (label, colour) in _KINDS.items()
        if kind in kinds
    ]
    if isinstance(plan, Schedule):
        handles.append(axes.axvline(plan.lower_bound, color="black", ls="--", label="lower bound"))
    shown = range(0, len(colours), -(-len(colours) // 16))
    axes.set(xlim=(0, plan.cost * 1.005 or 1), ylim=(len(colours) - 0.5, -0.5), xlabel="time")
    axes.set_yticks(shown, [f"core {core}" for core in shown])
    for core, label in zip(shown, axes.get_yticklabels(), strict=True):
        label.set(color=colours[core], fontweight="bold")
    if handles and labels:
        axes.legend(
            handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=6, frameon=False
        )


def _colours(plan: Plan, chosen: Sequence[Any] | None) -> list[Any]:
    from matplotlib import colormaps
    from matplotlib.colors import is_color_like

    used = 1 + max((op.core for op in plan.operations), default=0)
    if chosen is None and used > len(PALETTE):  # this map too is made for colour-blind readers
        return [colormaps["viridis"](core / (used - 1)) for core in range(used)]
    colours = list(PALETTE if chosen is None else iterator_of(chosen) or ())
    if len(colours) < used or not all(map(is_color_like, colours)):
        raise InvalidParameters(f"colours must list a matplotlib colour for each of {used} cores")
    return colours[:used]


def as_size(size: Any) -> tuple[float, float]:
    inches = list(iterator_of(size) or ())
    if len(inches) != 2 or not all(
        isinstance(x, Real) and 1 <= float(x) <= MAX_INCHES for x in inches
    ):
        raise InvalidParameters(f"size must be a width and a height, from 1 to {MAX_INCHES} inches")
    return float(inches[0]), float(inches[1])


def _new_axes(size: Any, timeline: bool, cores: int) -> "list[Axes]":
    from matplotlib.figure import Figure

    heights = [8, 0.6 + 0.25 * min(cores, 16)][: 1 + timeline]
    inches = (10, sum(heights) + 1.5) if size is None else as_size(size)
    figure = Figure(figsize=inches, dpi=150, layout="constrained")
    return list(figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0])


def _given_axes(ax: Any, size: Any, timeline: bool | None) -> "list[Axes]":
    from matplotlib.axes import Axes

    panels = [ax] if isinstance(ax, Axes) else list(iterator_of(ax) or ())
    if len(panels) not in (1, 2) or not all(isinstance(panel, Axes) for panel in panels):
        raise InvalidParameters("ax must be matplotlib axes, or a pair of them")
    if size is not None:
        raise InvalidParameters("size cannot be used with ax, whose figure already has one")
    if timeline and len(panels) == 1:
        raise InvalidParameters("a timeline needs its own axes: give ax a pair")
    return panels[:1] if timeline is False else panels


def plot(
    plan: Plan,
    path: str | os.PathLike[str] | None = None,
    *,
    size: tuple[float, float] | None = None,
    title: str | bool = True,
    labels: bool = True,
    timeline: bool | None = None,
    colours: Sequence[Any] | None = None,
    ax: "Axes | Sequence[Axes] | None" = None,
    force: bool = False,
) -> "Figure":
    """Draw the triangle above a timeline, and save them if given a .png, .svg or .pdf path.

    `size` is in inches. `title` is a text of your own, or False for none. Without `labels` there
    are no axes and no legends. `colours` has one for each core. `ax` draws into your own figure:
    the triangle into one axes, or the triangle and the timeline into a pair. Only `force` replaces
    a file that is not a plan or a picture of ours.
    """
    check_picture(path)
    check_drawable(as_plan(plan))
    if not isinstance(title, str | bool):
        raise InvalidParameters(f"title must be a string or a bool, not {type(title).__name__}")
    palette = _colours(plan, colours)
    if ax is None:
        panels = _new_axes(size, timeline is not False, len(palette))
    else:
        panels = _given_axes(ax, size, timeline)
    for axes, draw in zip(panels, (_draw_triangle, _draw_timeline), strict=False):
        draw(axes, plan, palette, labels)
        axes.spines[["top", "right"]].set_visible(False)
        if not labels:
            axes.set_axis_off()
    figure: Any = panels[0].figure.figure  # the second step leaves a subfigure
    if title:
        set_title = figure.suptitle if ax is None else panels[0].set_title
        set_title(headline(plan) if title is True else title, parse_math=False)
    if path is not None:
        write_output(path, rendered(figure, path), force=force)
    return cast("Figure", figure)


def rendered(figure: "Figure", path: str | os.PathLike[str]) -> bytes:
    """The bytes of the picture, in the format that the path asks for."""
    picture = io.BytesIO()
    figure.savefig(picture, format=check_picture(path))
    return sealed(picture.getvalue())
