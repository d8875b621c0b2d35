"""Shows a result: a static copy that any front end can read, then a widget that takes over where a kernel answers."""

from collections import deque
from uuid import uuid4

import anywidget
from IPython.display import display
from traitlets import TraitType, Unicode

from mlirnb.errors import Error
from mlirnb.frontends.notebook.session import Session
from mlirnb.views.render.frame import asset

_MAX_LIVE = 50
_SCRIPTS = ("listing.js", "keyboard.js", "redraw.js", "connection.js", "widget.js")


class LiveView(anywidget.AnyWidget):
    """Carries messages between the browser and one session."""

    _esm = Unicode("".join(map(asset, _SCRIPTS))).tag(sync=True)
    _css = Unicode(asset("live.css")).tag(sync=True)
    _anywidget_id = Unicode(f"{__name__}.LiveView").tag(sync=True)
    layout = None
    """A layout is a second widget, and this one's style is all in its CSS."""
    own_id = Unicode().tag(sync=True)
    """The widget's id, which anywidget does not tell the script."""

    def __init__(self, session: Session, cell: object, execution: int) -> None:
        own_id = uuid4().hex
        super().__init__(model_id=own_id, own_id=own_id)
        self.session, self.cell, self.execution = session, cell, execution
        self.on_msg(self._answer)

    def add_traits(self, **traits: "TraitType[object, object]") -> None:
        """traitlets makes a new class for each call. anywidget calls it for each widget, with traits that it has."""
        if missing := {name: trait for name, trait in traits.items() if not self.has_trait(name)}:
            super().add_traits(**missing)

    def _answer(self, widget: object, message: dict[str, object], buffers: object) -> None:
        """Every message gets an answer, or the browser would wait for good."""
        reply: dict[str, object] = {"refusal": "That failed, so nothing has changed. The kernel's log has the cause."}
        try:
            reply = self.session.handle(message)
        except KeyboardInterrupt:
            reply = {"refusal": "That was interrupted, so nothing has changed."}
        except Error as error:
            reply = {"refusal": f"That failed, so nothing has changed: {error}"}
        finally:
            self.send(reply | {"id": message.get("id")})


_live: deque[LiveView] = deque()


def go_live(session: Session, cell: object, execution: int) -> None:
    """Shows the session's widget. To free memory, it closes those of the cell's earlier runs and the oldest of all."""
    for old in list(_live):
        is_of_earlier_run = bool(cell) and old.cell == cell and old.execution != execution
        if is_of_earlier_run or len(_live) >= _MAX_LIVE:
            _live.remove(old)
            old.close()
    widget = LiveView(session, cell, execution)
    _live.append(widget)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    # With empty fallbacks, a front end that cannot show the widget shows nothing in its place.
    display({"application/vnd.jupyter.widget-view+json": view, "text/html": "", "text/plain": ""}, raw=True)
