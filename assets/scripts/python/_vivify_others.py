"""Another glife, beside the script or in an installed Golly, supplies whatever ours lacks."""

import functools
import os
import runpy
import sys

_OURS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "glife")


def folders():
    candidates = (os.path.abspath(os.path.join(folder, "glife")) for folder in sys.path)
    return [folder for folder in candidates if os.path.isdir(folder) and folder != _OURS]


@functools.lru_cache(maxsize=None)
def public_names(module):
    """What the first other module of this name defines."""
    for folder in folders():
        path = os.path.join(folder, module + ".py")
        if os.path.isfile(path):
            return {name: value for name, value in runpy.run_path(path).items() if not name.startswith("_")}
    return {}
