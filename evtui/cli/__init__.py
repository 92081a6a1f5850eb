"""The `evtui` command, with a file for each subcommand."""
