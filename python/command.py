#!python
"""The `hsbm` command: becomes the compiled tool inside the package, without importing that."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("hsbm")
if package is None or package.origin is None:
    sys.exit("hsbm: the Python package hsbm is not installed")
# Python ignores these, and the tool would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "_tool"), sys.argv)
