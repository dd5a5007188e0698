"""Which files a model was loaded from."""

import hashlib
from pathlib import Path

SAMPLE_BYTES = 1 << 16


def files_of(target: str, revision: str | None = None) -> Path | None:
    """The target itself if it is a path, or else its folder in the Hugging Face cache."""
    if Path(target).exists():
        return Path(target)
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "--".join(["models", *target.split("/")]))
    branch = repository / "refs" / (revision or "main")
    folder = repository / "snapshots" / (branch.read_text() if branch.exists() else branch.name)
    return folder if folder.exists() else None


def listing(path: Path) -> list[Path]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.is_file() and not file.name.startswith(".")]


def revision_of(path: Path) -> str:
    """The hub's commit, or else a hash of each file's size, start, middle and end."""
    if path.parent.name == "snapshots":
        return path.name[:12]
    digest = hashlib.sha256()
    for file in listing(path):
        size = file.stat().st_size
        digest.update(f"{size} ".encode())
        with file.open("rb") as content:
            for start in (0, size // 2, max(0, size - SAMPLE_BYTES)):
                content.seek(start)
                digest.update(content.read(SAMPLE_BYTES))
    return digest.hexdigest()[:12]


def was_written_since(path: Path, moment: float) -> bool:
    return any(file.stat().st_mtime > moment for file in listing(path))
