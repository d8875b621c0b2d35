"""Shows a result: a static copy that any front end can read, then a widget that takes over where a kernel answers."""

from collections import deque
from html import escape
from typing import Any

import anywidget
from IPython.display import display

from mlirnb.errors import Error
from mlirnb.notebook.session import Session
from mlirnb.views.frame import asset

_MAX_LIVE = 50


class LiveView(anywidget.AnyWidget):
    _esm = asset("listing.js") + asset("widget.js")
    _css = asset("live.css")

    def __init__(self, session: Session, cell: object, execution: int) -> None:
        super().__init__()
        self.session, self.cell, self.execution = session, cell, execution
        self.on_msg(self._answer)

    def _answer(self, widget: object, message: Any, buffers: object) -> None:
        try:
            reply = self.session.handle(message)
        except Error as error:
            reply = {"html": f'<div class="mlirnb"><div class="head error">{escape(str(error))}</div></div>'}
        self.send(reply | {"id": message.get("id")})


_live: deque[LiveView] = deque()


def go_live(session: Session, cell: object, execution: int) -> None:
    """Earlier runs of the cell, and the oldest views, give up their widgets and with them their memory."""
    for old in list(_live):
        if len(_live) >= _MAX_LIVE or (cell and old.cell == cell and old.execution != execution):
            _live.remove(old)
            old.layout.close()
            old.close()
    _live.append(widget := LiveView(session, cell, execution))
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    # With empty fallbacks, a front end that cannot show the widget shows nothing in its place.
    display({"application/vnd.jupyter.widget-view+json": view, "text/html": "", "text/plain": ""}, raw=True)
