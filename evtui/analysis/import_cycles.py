"""Finds the modules that an `await import()` waits for, and that wait for it."""

import posixpath
import re
from collections import deque
from collections.abc import Container

from evtui.source.es_module import read_module
from evtui.trace.schema import Site
from evtui.trace.store import Trace

_IMPORT = re.compile(r"""\bimport\(\s*(['"`])(\.[^'"`$]*)\1""")


def import_cycle(trace: Trace, awaiting: Site, stuck: Container[int]) -> list[str]:
    """`stuck` has the sources whose top level is waiting. Empty if no such cycle is written out."""
    found = _IMPORT.search(trace.excerpt(awaiting, most_lines=3))
    if found is None:
        return []
    indexes = {source.name: index for index, source in enumerate(trace.sources)}
    importer = trace.sources[awaiting.source].name
    paths, seen = deque([[_resolve(importer, found[2])]]), set()
    while paths:
        *_, name = path = paths.popleft()
        if name in seen or name not in indexes:
            continue
        seen.add(name)
        if indexes[name] in stuck:
            return [name, *path] if name == importer else [name, importer, *path]
        requests = read_module(trace.sources[indexes[name]].text).requests
        paths += ([*path, _resolve(name, specifier)] for specifier in requests)
    return []


def _resolve(importer: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
