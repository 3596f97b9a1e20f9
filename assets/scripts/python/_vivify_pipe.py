"""Calls to Vivify, over the pipes that this process was started with. src/script/python.rs has the other side."""

import json
import os
import struct
import sys
import threading
import time

_FRAME = struct.Struct("<II")
_pack_cell = struct.Struct("<qqB").pack
_SECONDS_BETWEEN_FLUSHES = 0.05
_MOST_LEAVES = 50_000

# The script, and the programs that it starts, must not read or write the pipes by accident.
_from_vivify = os.fdopen(os.dup(0), "rb")
_to_vivify = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
_to_vivify.write(b"vivify\n")

_process = os.getpid()
_lock = threading.RLock()

# The cells that have been set and not yet sent, and the squares of 32 × 32 cells that have been read.
_unsent = bytearray()
_leaves = {}
# What the last reply said of the grid. While there are no states, every cell is set by a call.
_revision = None
_states = _left = _top = _right = _bottom = 0


def _plain(value):
    """What JSON doesn't know, such as numpy's numbers and arrays."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return list(value)


_encode = json.JSONEncoder(default=_plain, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode


def _send(text=b""):
    # Another thread may add cells meanwhile.
    cells = _unsent[:]
    del _unsent[: len(cells)]
    _to_vivify.write(_FRAME.pack(len(cells), len(text)) + cells + text)
    _to_vivify.flush()


def send_call(module, name, arguments):
    text = _encode((module, name, arguments)).encode(errors="replace")
    with _lock:
        _send(text)


def call(module, name, *arguments):
    global _revision, _states, _left, _top, _right, _bottom
    if os.getpid() != _process:
        raise RuntimeError(f"{name} can be called only by the script's own process")
    with _lock:
        send_call(module, name, arguments)
        line = _from_vivify.readline()
        if not line:
            raise KeyboardInterrupt
        outcome, value, revision, _states, (_left, _top, _right, _bottom) = json.loads(line)
        if revision != _revision and name != "leaf":
            _leaves.clear()
        _revision = revision
    if outcome == "refused":
        raise RuntimeError(value)
    if outcome == "ended":
        raise KeyboardInterrupt
    return value


def functions_of(module):
    """Each function of one of Vivify's modules, by name."""

    def function_named(name):
        def function(*arguments, **options):
            return call(module, name, *arguments, *[options] * bool(options))

        function.__name__ = function.__qualname__ = name
        return function

    return {name: function_named(name) for name in call("", "names", module)}


def setcell(x, y, state):
    try:
        if state < _states and _left <= x <= _right and _top <= y <= _bottom:
            _unsent.extend(_pack_cell(x, y, state))
            if _leaves:
                leaf = _leaves.get((x >> 5, y >> 5))
                if leaf:
                    leaf[(y & 31) << 5 | x & 31] = state
            return
    except (TypeError, struct.error):
        pass
    # Vivify converts the arguments, or says what is wrong with them.
    call("golly", "setcell", x, y, state)


def getcell(x, y):
    try:
        return _leaves[x >> 5, y >> 5][(y & 31) << 5 | x & 31]
    except KeyError:
        is_leaf_on_grid = _left <= x & ~31 and x | 31 <= _right and _top <= y & ~31 and y | 31 <= _bottom
    except TypeError:
        is_leaf_on_grid = False
    if not is_leaf_on_grid:
        return call("golly", "getcell", x, y)
    if len(_leaves) > _MOST_LEAVES:
        _leaves.clear()
    leaf = _leaves[x >> 5, y >> 5] = bytearray.fromhex(call("", "leaf", x & ~31, y & ~31))
    return leaf[(y & 31) << 5 | x & 31]


class Printer:
    """Stands in for sys.stdout or sys.stderr, so that the window's console shows what is printed."""

    def __init__(self, original, is_error):
        self._original, self._is_error = original, is_error

    def write(self, text):
        if os.getpid() != _process or _to_vivify.closed:
            return self._original.write(text)
        call("", "print", text, self._is_error)
        return len(text)

    def __getattr__(self, name):
        return getattr(self._original, name)


def end(*how):
    with _lock:
        send_call("", "end", how)
        _to_vivify.close()


def _flush_now_and_then():
    """A script that is killed then loses few of its cells, and one whose Vivify has gone doesn't run on for ever."""
    while True:
        time.sleep(_SECONDS_BETWEEN_FLUSHES)
        with _lock:
            if _to_vivify.closed:
                return
            try:
                _send()
            except OSError:
                os._exit(1)


threading.Thread(target=_flush_now_and_then, daemon=True).start()
sys.stdout, sys.stderr = Printer(sys.stdout, False), Printer(sys.stderr, True)
