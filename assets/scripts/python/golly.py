"""Golly's scripting commands, carried out by Vivify."""

import builtins as _builtins

import _vivify_pipe as _pipe

globals().update(_pipe.functions_of("golly"))
setcell, getcell = _pipe.setcell, _pipe.getcell


def _converted(function, convert):
    return lambda *arguments: convert(function(*arguments))


# In Golly these give tuples, and 0 or 1.
getpos, getview, getcolor, setcolor = (_converted(it, tuple) for it in (getpos, getview, getcolor, setcolor))
empty, visrect = (_converted(it, int) for it in (empty, visrect))


def _run_file(path, names):
    with _builtins.open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    exec(code, names)


def open(path, remember=False):
    if str(path).lower().endswith(".py"):
        _run_file(str(path), {"__name__": "__main__", "__file__": str(path)})
    else:
        _pipe.call("golly", "open", str(path))


def getclip():
    """The clipboard's width and height, and then its cells, in one list."""
    width, height, cells = _pipe.call("golly", "getclip")
    return [width, height] + cells


def appdir():
    return _pipe.call("golly", "getdir", "app")


def datadir():
    return _pipe.call("golly", "getdir", "data")


# `from golly import *` must not hide the module os, and `continue` is a keyword.
__all__ = [name for name in globals() if not name.startswith("_") and name not in ("os", "continue")]
