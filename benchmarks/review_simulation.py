"""Simulated reviews of real transcripts: coverage, wrong winners and the listening saved."""

from __future__ import annotations

import subprocess

from harness import ROOT, data

COMMAND = "cargo run --release --locked --quiet -p asrmark-summary --example review_simulation"

if __name__ == "__main__":
    sets = sorted(data("transcripts").iterdir())
    subprocess.run([*COMMAND.split(), *sets], cwd=ROOT, check=True)
