"""What a figure was measured on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def hardware(*packages: str) -> str:
    """One line that names the processor, the system, and the versions of these packages."""
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text("utf-8"))
    cpu = named[1] if named else platform.processor() or platform.machine()
    system = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    return ", ".join([cpu, system, *(f"{name} {version(name)}" for name in packages)])
