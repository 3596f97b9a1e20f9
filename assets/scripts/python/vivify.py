"""What Vivify adds to Golly's scripting commands."""

import _vivify_pipe as _pipe

globals().update(_pipe.functions_of("vivify"))
