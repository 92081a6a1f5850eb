"""Textual's command palette, which Ctrl+C closes as it does the other dialogs."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette


class Commands(CommandPalette):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "escape")]
