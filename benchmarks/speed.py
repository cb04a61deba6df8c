"""Prints one game's speed figures for docs/performance.md, in ten minutes. It needs POSIX.

python -m benchmarks.speed [samplers] [startup] [scaling] [app]
"""

import os
import sys
from importlib import import_module

from benchmarks.machine import hardware

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in the app; NumPy must not be loaded before this.
    print(hardware("numpy", "textual"))
    for part in sys.argv[1:] or ("samplers", "startup", "scaling", "app"):
        print()
        import_module(f"benchmarks.{part}").main()
