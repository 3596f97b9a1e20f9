"""Runs a script, and tells Vivify how it ended. Its arguments are the script, and Golly's own folder of scripts."""

import sys

if sys.version_info < (3, 7):
    sys.exit(1)

import os
import re
import traceback
import types

import _vivify_pipe
import golly

OWN_FOLDER = os.path.dirname(os.path.abspath(__file__))

# What only Python 2 allows: in a line that doesn't compile, and in the message of an error.
OLD_SYNTAX = r"\b(print|exec)\s+[^\s(=]|\bexcept\b.*,\s*\w+\s*:|\braise\s+\w+\s*,|<>|`|\b\d+L\b|\b0\d+\b|\bur['\"]|(lambda|def \w+\()\s*\("
OLD_NAMES = (
    r"name '(xrange|unicode|unichr|long|raw_input|basestring|execfile|reduce|cmp|file|reload)' is not defined"
    r"|no attribute '(has_key|iteritems|iterkeys|itervalues|maxint|izip|imap)'"
    r"|No module named '(urllib2|cPickle|cStringIO|StringIO|Tkinter|Queue|sets|ConfigParser)'"
    r"|cannot import name '(maketrans|izip|imap|ifilter)'"
    r"|'(map|filter|zip|dict_keys|dict_values|dict_items)' object (is not subscriptable|has no attribute)"
    r"|object of type '(map|filter|zip)' has no len"
    r"|inconsistent use of tabs|Missing parentheses in call"
)


def is_ours(frame):
    return frame.filename.startswith((OWN_FOLDER + os.sep, "<frozen")) and frame.filename != sys.argv[0]


def describe(error):
    """A line that says where and what, and the traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_ours(frame)]
    file, line = (frames[-1].filename, frames[-1].lineno) if frames else (sys.argv[0], None)
    cause, is_old = str(error), False
    if isinstance(error, SyntaxError) and error.filename:
        file, line, cause = error.filename, error.lineno, error.msg
        is_old = re.search(OLD_SYNTAX, error.text or "")
    cause = "%s: %s" % (type(error).__name__, cause)
    if is_old or re.search(OLD_NAMES, cause):
        cause = "this is Python 2, and Vivify runs Python 3 (%s)" % cause
    elif isinstance(error, ImportError) and (error.name or "").startswith("glife."):
        cause = "%s isn't built in. Put Golly's folder glife beside the script" % error.name
    place = os.path.basename(file) + (":%d" % line if line else "")
    lines = ["Traceback (most recent call last):\n"] + traceback.format_list(frames) if frames else []
    return "%s: %s" % (place, cause), "".join(lines + traceback.format_exception_only(type(error), error)).rstrip()


def main(path, golly_scripts):
    sys.argv[:] = [path]
    sys.path[1:1] = [os.getcwd()]
    sys.path += [golly_scripts] if golly_scripts else []
    script = types.ModuleType("__main__")
    # Golly has imported these two already, and some scripts rely on that.
    script.__dict__.update(__file__=path, golly=golly, sys=sys)
    sys.modules["_vivify_start"], sys.modules["__main__"] = sys.modules["__main__"], script
    try:
        golly._run_file(path, script.__dict__)
    except KeyboardInterrupt:
        return ("interrupted",)
    except SystemExit as request:
        if request.code not in (None, 0):
            is_status = isinstance(request.code, int)
            return "failed", "the script exited with status %d" % request.code if is_status else str(request.code), ""
    except BaseException as error:
        return ("failed",) + describe(error)
    return ("finished",)


if __name__ == "__main__":
    _vivify_pipe.end(*main(*sys.argv[1:]))
