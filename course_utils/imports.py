"""Large libraries: keep an interrupt from leaving one half loaded, and set one up as it loads."""

import builtins
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from course_utils.install.platforms import why_no_tensorflow

_NEED_TENSORFLOW = {"keras", "tensorflow"}
_LARGE = {*_NEED_TENSORFLOW, "matplotlib", "pandas", "scipy", "sklearn"}
_plain_import = builtins.__import__


def guard_imports() -> None:
    """From now on, an interrupt during such an import takes effect once the library has loaded.

    A half-loaded library would break the notebook's kernel.
    """
    builtins.__import__ = _guarded_import


def _guarded_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    __tracebackhide__ = True  # IPython leaves this frame out of a learner's traceback
    library = name.partition(".")[0]
    first_load = not level and library in _LARGE and name not in sys.modules
    if not first_load or threading.current_thread() is not threading.main_thread():
        return _plain_import(name, globals, locals, fromlist, level)

    interrupts: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    importer, builtins.__import__ = builtins.__import__, _plain_import
    try:
        return _plain_import(name, globals, locals, fromlist, level)
    except ModuleNotFoundError as error:
        if error.name in _NEED_TENSORFLOW and (reason := why_no_tensorflow()):
            raise ModuleNotFoundError(reason, name=error.name) from None
        raise
    finally:
        builtins.__import__ = importer
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            signal.raise_signal(signal.SIGINT)


def when_imported(library: str, action: Callable[[ModuleType], None]) -> None:
    """Call `action` with the library now if it is loaded, or else as soon as it is."""
    if module := sys.modules.get(library):
        action(module)
    elif (watcher := _Watcher(library, action)) not in sys.meta_path:
        sys.meta_path.insert(0, watcher)


@dataclass
class _Watcher:
    """Finds a library as Python would, and adds the action to the end of its loading."""

    library: str
    action: Callable[[ModuleType], None]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self.library:
            return None
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec: Any = next(filter(None, (each.find_spec(name, path) for each in others)), None)
        if spec is None:
            return None
        load = spec.loader.exec_module

        def load_and_act(module: ModuleType) -> None:
            load(module)
            self.action(module)

        spec.loader.exec_module = load_and_act
        return spec
