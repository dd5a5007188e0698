"""Where scripts/runtime-environments has put each runtime and the converted models."""

import os
from pathlib import Path

FOLDER = Path(os.environ["ASRMARK_RUNTIMES"])


def python(runtime):
    return FOLDER / runtime / "bin/python"
