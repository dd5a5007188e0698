import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def program():
    """The path of the built program."""
    return Path(os.environ.get("ASRMARK", ROOT / "target/release/asrmark"))


@pytest.fixture(scope="session")
def cli(program):
    """Runs the program, checks its exit status and returns the finished process."""

    def run(*args, status=0, cwd=None):
        command = [program, *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The public test data beside the checkout."""
    path = ROOT.parent / "shared/data"
    if not path.exists():
        pytest.skip("../shared/data is absent")
    return path
