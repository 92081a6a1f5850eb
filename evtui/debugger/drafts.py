"""Text that is in no file of the user's, kept on disk so that it outlives a crash."""

import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_state_path

OWNER_ONLY = 0o700


class Draft:
    """Each has a folder of its own, so that its name can tell an editor the language."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self.path = (folder or _all_folders() / uuid4().hex) / name

    def write(self, text: str) -> None:
        """Raises OSError. The last text stays whole until this one is."""
        self.path.parent.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
        partial = self.path.with_name(".partial")
        partial.write_text(text, "utf-8", "replace")
        partial.replace(self.path)

    def keep(self, text: str) -> str:
        """Returns a warning if it cannot be kept."""
        try:
            self.write(text)
        except OSError as error:
            return f"This text would not survive a crash: {error.strerror}."
        return ""

    def read(self) -> str:
        return self.path.read_text("utf-8-sig", "replace")

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


def _all_folders() -> Path:
    return user_state_path("evtui") / "drafts"


def left_drafts() -> list[tuple[Draft, str]]:
    """Each with its text, newest first. The rest of a folder is an editor's backups."""
    found = []
    for folder in _all_folders().glob("*"):
        with suppress(OSError):
            for path in folder.iterdir():
                if path.suffix in (".js", ".html") and not path.name.startswith("."):
                    draft = Draft(path.name, folder)
                    found.append((path.stat().st_mtime, draft, draft.read()))
    found.sort(key=lambda each: each[0], reverse=True)
    return [(draft, text) for _, draft, text in found if text.strip()]
