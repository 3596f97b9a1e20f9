"""Helpers for scripts, under the names that Golly's scripts use."""

# `from glife import *` brings these three too, and scripts rely on that.
import sys
import time

import golly

import _vivify_others

__path__ += _vivify_others.folders()

inside, outside = 0, 1
left_right, top_bottom, up_down = 0, 1, 1
clockwise, anticlockwise = 0, 1

draw, pick, select, move, zoomin, zoomout = "Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"

# The eight turns of a square, each as axx, axy, ayx and ayy.
identity = (1, 0, 0, 1)
flip = (-1, 0, 0, -1)
flip_x = (-1, 0, 0, 1)
flip_y = (1, 0, 0, -1)
swap_xy = (0, 1, 1, 0)
swap_xy_flip = (0, -1, -1, 0)
rcw = (0, -1, 1, 0)
rccw = (0, 1, -1, 0)


class rect(list):
    """[x, y, width, height] or [], with its edges as attributes."""

    def __init__(self, R=()):
        super().__init__(R)
        self.empty = not self
        if self.empty:
            return
        if len(self) != 4:
            raise TypeError("a rectangle is [] or [x, y, width, height]")
        self.x, self.y, self.wd, self.ht = self.left, self.top, self.width, self.height = self
        if self.wd <= 0 or self.ht <= 0:
            raise ValueError("a rectangle's width and height must be at least 1")
        self.right, self.bottom = self.x + self.wd - 1, self.y + self.ht - 1

    def visible(self):
        return golly.visrect([self.x, self.y, self.wd, self.ht])


class pattern(list):
    """A cell list. p + q joins two, p(x, y, turn) moves one, and p[n] is p after n generations."""

    def __init__(self, P=(), x0=0, y0=0, A=identity):
        """From a cell list or text. Only text is moved and turned."""
        super().__init__(golly.parse(P, x0, y0, *A) if isinstance(P, str) else P)

    def __add__(self, other):
        return pattern(golly.join(self, other))

    def __getitem__(self, N):
        return super().__getitem__(N) if isinstance(N, slice) else self.evolve(N)

    def __call__(self, x, y, A=identity):
        return pattern(golly.transform(self, x, y, *A))

    def translate(self, x, y):
        return self(x, y)

    def apply(self, A):
        return self(0, 0, A)

    def evolve(self, N):
        if N < 0:
            raise ValueError("a pattern can't be run backward")
        return pattern(golly.evolve(self, N) if N else self)

    def put(self, x=0, y=0, A=identity):
        golly.putcells(self, x, y, *A)

    def display(self, title="untitled", x=0, y=0, A=identity):
        golly.new(title)
        self.put(x, y, A)
        golly.fit()

    def save(self, fn, desc=None):
        golly.store(self, fn)


def rule(s="B3/S23"):
    golly.setrule(s)


def description(s):
    """Prints text as the comments of a pattern file."""
    for line in s.split("\n"):
        print("#D", line)


def compose(S, T):
    """The transformation that does S and then T. Each is (x, y, turn)."""
    (x, y, a), (dx, dy, b) = S, T
    turn = tuple(b[row] * a[column] + b[row + 1] * a[column + 2] for row in (0, 2) for column in (0, 1))
    return dx + b[0] * x + b[1] * y, dy + b[2] * x + b[3] * y, turn


def load(fn):
    return pattern(golly.load(fn))


def getminbox(patt):
    """The bounds of a cell list."""
    numbers = list(patt)
    stride = 2 + len(numbers) % 2
    ys = numbers[1::stride]
    xs = numbers[::stride][: len(ys)]
    if not xs:
        return rect()
    return rect([min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1])


def validint(s):
    """Commas are allowed between the digits."""
    digits = s.replace(",", "")
    return digits[digits.startswith(("+", "-")) :].isdecimal()


def getposint():
    return tuple(map(int, golly.getpos()))


def setposint(x, y):
    golly.setpos(str(int(x)), str(int(y)))


def getstring(prompt):
    return golly.getstring(prompt)


def __getattr__(name):
    is_module = name.startswith("_") or name == "base"
    others = {} if is_module else _vivify_others.public_names("__init__")
    if name not in others:
        raise AttributeError(f"glife has no {name}")
    return others[name]
