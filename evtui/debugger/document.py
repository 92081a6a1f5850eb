"""The program that is open: a user's file, a scenario, or text that exists only here."""

from pathlib import Path
from tempfile import TemporaryDirectory

from evtui.launch import Launch
from evtui.source.files import launch_of, read_program, scenarios
from evtui.trace.events import STDIN, Source

UNTITLED = "untitled"


class Document:
    def __init__(self, launch: Launch, host: str | None = None, is_unsaved: bool = False) -> None:
        """The host is the one that the user chose, if any."""
        self._launch, self.host, self.is_unsaved = launch, host, is_unsaved
        self._path, self.text = Path(launch.path), launch.source.text
        self.is_users_file = not launch.is_scenario and launch.source.name not in (STDIN, UNTITLED)
        self.live = launch.live
        self._folder: TemporaryDirectory[str] | None = None
        self._draft: Path | None = None
        """A copy for the editor, of text that is not the user's file."""
        self._stamps: dict[Path, tuple[int, int]] = {}
        self.has_changed([])

    @property
    def name(self) -> str:
        if self._launch.source.name not in (STDIN, UNTITLED) or self.is_users_file:
            return self._path.name
        return f"{UNTITLED}.{'html' if Source(STDIN, self.text).is_page else 'js'}"

    def successor(self, scenario: str | None) -> "Document":
        """With the same limits: a scenario, or else an empty buffer."""
        limits = self._launch.limits
        if scenario:
            return Document(read_program(str(scenarios()[scenario]), None, limits))
        return Document(Launch(Source(UNTITLED, ""), str(Path.cwd() / UNTITLED), limits=limits))

    def read(self) -> Launch:
        before = self._launch
        if self.is_users_file:
            launch = read_program(str(self._path), self.host, before.limits)
        else:
            path = self._path.with_name(self.name)
            launch = launch_of(Source(self.name, self.text), path, self.host, before.limits)
        launch = launch._replace(jitter=before.jitter, live=self.live)
        if launch.host != "browser":
            return launch
        return launch._replace(clicks=before.clicks, responses=before.responses)

    def set_text(self, text: str) -> None:
        self.is_unsaved |= text != self.text
        self.text = text

    def file_to_edit(self, other: Source | None) -> Path:
        """The main file, unless another is given that is one of the user's."""
        if other and not self._launch.is_scenario and self._file_of(other).is_file():
            return self._file_of(other)
        if self.is_users_file:
            return self._path
        self._folder = self._folder or TemporaryDirectory(prefix="evtui-")
        self._draft = Path(self._folder.name, self.name)
        self._draft.write_text(self.text, encoding="utf-8")
        self.has_changed([])
        return self._draft

    def _file_of(self, source: Source) -> Path:
        return self._path.parent / source.name

    def has_changed(self, sources: list[Source]) -> bool:
        """Since the last call. A file that is missing may be in the middle of being saved."""
        main = self._path if self.is_users_file else self._draft
        changed = []
        for path in filter(None, (main, *map(self._file_of, sources[1:]))):
            try:
                status = path.stat()
                stamp = status.st_mtime_ns, status.st_size
                if self._stamps.setdefault(path, stamp) != stamp:
                    if path == self._draft:
                        self.set_text(path.read_text("utf-8-sig", "replace"))
                    self._stamps[path] = stamp
                    changed.append(path)
            except (OSError, ValueError):
                continue
        return bool(changed)

    def save_as(self, path: Path) -> None:
        with path.open("x", encoding="utf-8") as file:
            file.write(self.text)
        self._path, self.is_users_file, self.is_unsaved = path.resolve(), True, False

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
