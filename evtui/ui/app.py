"""The debugger: stepping, with everything that is built on it."""

from evtui.ui.breaking import Breaking
from evtui.ui.editing import Editing
from evtui.ui.explaining import Explaining
from evtui.ui.looking import Looking
from evtui.ui.ordering import Ordering


class Debugger(Breaking, Editing, Explaining, Looking, Ordering):
    CSS_PATH = "app.tcss"
