"""What every widget is to its host: a state to show, requests to answer, and work to advance."""

import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from course_utils.network import Network, Run
from course_utils.theme import CLASS_COLOURS

if TYPE_CHECKING:
    from course_utils.widgets.notebook import NotebookHost
    from course_utils.widgets.scene import Scene

Json = dict[str, Any]
WEB = Path(__file__).with_name("web")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


class Widget:
    """A host sends `state()` to web/`kind`.js, and passes that script's requests to `receive`."""

    kind: ClassVar[str]

    def __init__(self) -> None:
        self.error = ""  # why the last request came to nothing
        self._answered = 0
        self._sent: Json = {}
        self._host: NotebookHost | None = None

    def state(self) -> Json:
        """All that the browser shows, as plain data."""
        return {"kind": self.kind, "error": self.error, "answered": self._answered}

    @classmethod
    def opened(cls, opening: Json, attachment: bytes) -> "Widget":
        """A widget like the one whose state held this `opening`, and whose upload is attached."""
        raise NotImplementedError

    def news(self) -> Json:
        """The parts of the state that have changed since the last call."""
        before, self._sent = self._sent, self.state()
        return {name: value for name, value in self._sent.items() if value != before.get(name)}

    def receive(self, request: Json, attachment: bytes = b"") -> None:
        """Act on a request, or note why not. Anything slow is left for `advance`."""
        self.error, self._answered = "", request["id"]
        try:
            self._obey(request, attachment)
        except Exception as error:  # no cell is running, so only the widget can show it
            self.error = in_words(error)

    def advance(self) -> bool:
        """Do a few hundredths of a second of any waiting work. Is there more?"""
        return False

    def settled(self) -> Json:
        """The state once all waiting work is done."""
        while self.advance():
            pass
        return self.state()

    def saved_output(self) -> Json:
        """The line of text and the still that stand in for the widget in a saved notebook."""
        from course_utils.widgets.stills import still

        return {"text/plain": repr(self), "image/png": still(*self._pictured())}

    def _pictured(self) -> tuple[Network | Run, "Scene"]:
        """What the still shows."""
        raise NotImplementedError

    def _obey(self, request: Json, attachment: bytes) -> None:
        raise NotImplementedError

    def _exclusively(self) -> AbstractContextManager[None]:
        """For code in a cell, which must not cross a notebook host's own work."""
        return self._host.changing() if self._host else nullcontext()

    def _ipython_display_(self) -> None:
        from course_utils.widgets.notebook import NotebookHost

        self._host = self._host or NotebookHost(self)
        self._host.show()


def in_words(error: Exception) -> str:
    if isinstance(error, ValueError | TypeError):
        return str(error)
    return f"That did not work ({type(error).__name__}: {error}); try other settings."


def script(kind: str) -> str:
    """A widget's file in web/ and all that it imports as one module, since it is sent as one."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (WEB / name).read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _IMPORT.sub("", source)

    add(f"{kind}.js")
    return "\n".join(sources.values())


def style_sheet() -> str:
    """The rules of all widgets, since in a notebook each new sheet replaces the one before."""
    colours = ".xor {{ --class-0: {}; --class-1: {}; }}".format(*CLASS_COLOURS)
    files = [WEB / "views.css", WEB / "by-hand.css", WEB / "playground.css"]
    return "\n".join([colours, *(file.read_text(encoding="utf-8") for file in files)])
