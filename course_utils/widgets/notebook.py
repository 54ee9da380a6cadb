"""The host of a widget in a notebook: anywidget carries its messages, a thread does its work."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import RLock, Thread
from typing import Any

import traitlets
from anywidget import AnyWidget
from IPython.display import DisplayHandle, display

from course_utils.install.saving import WIDGET_VIEW
from course_utils.widgets.widget import Json, Widget, script, style_sheet

TIME_TO_DRAW = 0.03  # seconds for which a new picture has the processor, before the next work


class Blank(AnyWidget):
    """A view of nothing, which hides a widget's still for as long as the widget is live."""

    _esm = "export default { render() {} };"
    still_of = traitlets.Unicode().tag(sync=True)


class NotebookHost(AnyWidget):
    """Each part of the widget's state is a trait, so a view that opens later gets it too."""

    def __init__(self, widget: Widget) -> None:
        self._widget, self._lock, self._working = widget, RLock(), False
        self._still = DisplayHandle()
        self._esm, self._css = script(widget.kind), style_sheet()
        state = widget.news()
        self.add_traits(**{name: traitlets.Any().tag(sync=True) for name in state})
        super().__init__(**state)
        self.on_msg(self._receive)

    def show(self) -> None:
        """Two outputs: the live view at once, then the still, which takes longer to draw."""
        display(_view(self), raw=True)
        _let_messages_leave()
        self._still.display(self._still_output(), raw=True)
        with self.changing():
            if not self._working:
                self._widget.settled()  # a notebook that is run with no browser needs every frame

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Have the widget alone. What changes meanwhile reaches the browser as one message."""
        with self._lock:
            try:
                yield
            finally:
                with self.hold_sync():
                    for name, value in self._widget.news().items():
                        setattr(self, name, value)

    @cached_property
    def _blank(self) -> Blank:
        return Blank(still_of=self.model_id)

    def _still_output(self) -> Json:
        return _view(self._blank) | self._widget.saved_output()

    def _receive(self, _host: Any, request: Json, buffers: list[memoryview]) -> None:
        with self.changing():
            self._widget.receive(request, b"".join(buffers))
            if request.get("renew"):
                self._still.update(self._still_output(), raw=True)
            if not self._working:
                self._working = True
                Thread(target=self._work, name="widget", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self.changing():
                picture, self._working = self.scene, self._widget.advance()
                if not self._working:
                    return
            _let_messages_leave()
            if self.scene is not picture:
                time.sleep(TIME_TO_DRAW)


def _view(shown: AnyWidget) -> Json:
    return {WIDGET_VIEW: {"version_major": 2, "version_minor": 1, "model_id": shown.model_id}}


def _let_messages_leave() -> None:
    """The kernel's other threads, which carry the messages, crawl while this one computes."""
    sys.stdout.flush()  # in a kernel, this waits until all earlier messages have been sent
    time.sleep(0.001)  # a waiting request would otherwise never get the lock
