"""The program that is open: a user's file, a scenario, or text that exists only here."""

from contextlib import suppress
from pathlib import Path

from evtui.debugger.drafts import Draft
from evtui.hosts import Host
from evtui.launch import Launch
from evtui.source.files import launch_of, read_program, scenarios
from evtui.trace.kinds import STDIN
from evtui.trace.schema import Source

UNTITLED = "untitled"


class Document:
    def __init__(self, launch: Launch, host: Host | None = None, is_unsaved: bool = False) -> None:
        """The host is the one that the user chose, if any."""
        self._launch, self.host, self.is_unsaved = launch, host, is_unsaved
        self._path, self.text = Path(launch.path), launch.source.text
        self.is_users_file = not launch.is_scenario and launch.source.name not in (STDIN, UNTITLED)
        self.live = launch.live
        self.draft: Draft | None = None
        """Of text that is not the user's file. The editor works on it."""
        self._stamps: dict[Path, tuple[int, int]] = {}
        if is_unsaved:
            self.keep_draft()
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
        if self.live and self.live.has_no_file:
            return before._replace(live=self.live)
        if self.is_users_file:
            launch = read_program(str(self._path), self.host, before.limits)
        else:
            path = self._path.with_name(self.name)
            launch = launch_of(Source(self.name, self.text), path, self.host, before.limits)
        launch = launch._replace(jitter=before.jitter, live=self.live)
        if not launch.host.has_page:
            return launch._replace(arguments=before.arguments)
        return launch._replace(clicks=before.clicks, responses=before.responses)

    def set_text(self, text: str) -> None:
        self.is_unsaved |= text != self.text
        self.text = text

    def keep_draft(self) -> str:
        """Returns a warning if it cannot be kept."""
        self.draft = self.draft or Draft(self.name)
        warning = self.draft.keep(self.text)
        self._stamps.pop(self.draft.path, None)
        self.has_changed([])
        return warning

    def discard_draft(self) -> None:
        if self.draft:
            self.draft.discard()
        self.draft, self.is_unsaved = None, False

    def users_file(self, other: Source | None) -> Path | None:
        """The main file, unless another is given that is one of the user's."""
        if other and not self._launch.is_scenario and self._file_of(other).is_file():
            return self._file_of(other)
        return self._path if self.is_users_file else None

    def file_to_edit(self, other: Source | None) -> Path:
        """The user's own, or else the draft."""
        if path := self.users_file(other):
            return path
        if self.draft is None or not self.draft.path.exists():
            self.keep_draft()
        assert self.draft
        self.draft.path.stat()  # It raises OSError if the draft could not be written.
        return self.draft.path

    def _file_of(self, source: Source) -> Path:
        return self._path.parent / source.name

    def has_changed(self, sources: list[Source]) -> bool:
        """Since the last call. A file that is missing may be in the middle of being saved."""
        draft = self.draft
        main = self._path if self.is_users_file else draft.path if draft else None
        changed = []
        for path in filter(None, (main, *map(self._file_of, sources[0 if self.live else 1 :]))):
            try:
                status = path.stat()
                stamp = status.st_mtime_ns, status.st_size
                if self._stamps.setdefault(path, stamp) != stamp:
                    if draft and path == draft.path:
                        self.set_text(draft.read())
                    self._stamps[path] = stamp
                    changed.append(path)
            except (OSError, ValueError):
                continue
        return bool(changed)

    def save_as(self, path: Path) -> None:
        with path.open("x", encoding="utf-8") as file:
            file.write(self.text)
        self._path, self.is_users_file = path.resolve(), True
        self.discard_draft()

    def close(self) -> None:
        """A draft stays, unless it only copies a scenario."""
        with suppress(OSError):
            if self.draft and not self.is_unsaved and self.draft.read() == self.text:
                self.discard_draft()
