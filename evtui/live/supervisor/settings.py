"""What both evtui and its supervisor need to know, without the cost of importing each other."""

GRACE_S = 3
"""How long a program has to clean up between SIGTERM and SIGKILL."""
LAST_WORDS_S = 0.3
"""How long the command's descendants get to finish, once it has."""
FOLDER_VARIABLE = "EVTUI_RECORDING"
"""The environment variable that tells the preload where the run's temporary folder is."""
PRELOAD_NAME = "evtui-preload.cjs"
