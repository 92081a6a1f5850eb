"""A generated program's outcome, on the model and on real Node, in a form that can be compared."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from evtui.analysis.outcomes import File


def _without_times(text):
    return re.sub(r"at -?\d+ ms", "at # ms", text)


def of_model(outcome):
    pieces = outcome.pieces
    output = "".join(each.text for each in pieces if not isinstance(each.place, File))
    files = ((Path(e.place.path).name, e.text) for e in pieces if isinstance(e.place, File))
    return _without_times(output), *files


def of_real_node(path):
    with TemporaryDirectory() as folder:
        options = {"cwd": folder, "stderr": subprocess.STDOUT, "text": True, "timeout": 60}
        output = subprocess.check_output(["node", path], **options)
        files = ((each.name, each.read_text()) for each in sorted(Path(folder).iterdir()))
        return _without_times(output), *files
