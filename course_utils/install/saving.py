"""Save a widget as its still. With no kernel behind it, its view would say "model not found"."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_widget_views(notebook: Any) -> None:
    """Leave each widget's other forms, such as its picture, to be shown in its place."""
    for cell in notebook["cells"]:
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).pop(WIDGET_VIEW, None) is not None and not output["data"]:
                cell["outputs"].remove(output)  # a live view, whose still is the next output


def before_save(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's pre-save hook. A notebook that stores its widgets' state keeps their views."""
    if model["type"] == "notebook" and "widgets" not in model["content"]["metadata"]:
        drop_widget_views(model["content"])


def save_widgets_as_stills(server: Any) -> None:
    """Add the hook to a Jupyter server, beside any that its user has set."""
    server.contents_manager.register_pre_save_hook(before_save)


# Jupyter's name for it, by which a hub can enable this module as a server extension.
_load_jupyter_server_extension = save_widgets_as_stills
