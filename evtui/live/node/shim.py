"""Writes the `node` that stands at the front of a live command's PATH.

A package script can set NODE_OPTIONS for itself, and Turborepo drops variables that it does not
know. Both keep PATH, so this shim can put back what the recorder needs.
"""

import json
import os
import shlex
import shutil
from pathlib import Path

from evtui.live.supervisor.settings import FOLDER_VARIABLE, PRELOAD_NAME

PRELOAD = Path(__file__).with_name("js") / PRELOAD_NAME
PRELOAD_OPTION = f"--require {json.dumps(str(PRELOAD), ensure_ascii=False)}"
HANDLED_OPTIONS = ("--env-file", "--run", "--permission", "--experimental-permission")
"""Node's options that work under the recorder only if Node is started through the shim."""

_ENV_FILES = json.dumps(str(PRELOAD.with_name("env-files.js")), ensure_ascii=False)
_PRINT_ENV_FILE_OPTIONS = f"require({_ENV_FILES}).optionsInEnvFiles(process.argv, '', require)"
_SCRIPT = """\
#!{shell}
[ "$SHLVL" != 1 ] || unset SHLVL # The shell has just made it up.
evtui_path=$PATH
# A version manager looks for the system's Node on PATH, and must not find this shim again.
evtui_kept= evtui_rest=$PATH:
while [ -n "$evtui_rest" ]; do
  [ "${{evtui_rest%%:*}}/node" -ef "$0" ] || evtui_kept=$evtui_kept:${{evtui_rest%%:*}}
  evtui_rest=${{evtui_rest#*:}}
done
PATH=${{evtui_kept#:}}
evtui_node={node}
command -v "$evtui_node" >/dev/null || evtui_node={found_node}

case $NODE_OPTIONS in
  *{preload}*)
    evtui_options=${{NODE_OPTIONS#*{preload}}}
    evtui_options=${{NODE_OPTIONS%%{preload}*}}${{evtui_options# }} ;;
  *) evtui_options=$NODE_OPTIONS ;;
esac
case " $evtui_options $* " in
  *" --permission "* | *" --experimental-permission "*)
    # Node would refuse to read the recorder, so it runs unrecorded.
    unset NODE_OPTIONS {variable}
    [ -z "$evtui_options" ] || export NODE_OPTIONS="$evtui_options"
    exec "$evtui_node" "$@" ;;
esac

export {variable}={folder} NODE_OPTIONS={preload}
case $evtui_options:$* in
  :*--env-file*)
    # Node ignores an env file's NODE_OPTIONS once that variable is set, as it now is.
    evtui_options=$(EVTUI_IS_HELPER=1 "$evtui_node" -p {print_env_file_options} -- "$@" \\
      </dev/null 2>/dev/null) ;;
esac
case " $* " in
  *" --run "* | *" --run="*)
    # This Node only starts a package script, which needs the shim, and it loads no preload.
    evtui_node=$(EVTUI_IS_HELPER=1 "$evtui_node" -p process.execPath) PATH=$evtui_path ;;
esac
NODE_OPTIONS=$NODE_OPTIONS${{evtui_options:+ $evtui_options}}
exec "$evtui_node" {stack_option} "$@"
"""


def _shell() -> str:
    """Debian's sh drops variables with names such as `a-b`. `bash -p` reads no start-up file."""
    bash = shutil.which("bash", path=os.defpath)
    return f"{bash} -p" if bash else "/bin/sh"


def write_shim(folder: Path, node: str, found_node: str, stack_option: str) -> Path:
    """`node` is run if it can be found, and else `found_node`. Returns the shim's path."""
    words = {
        "node": node,
        "found_node": found_node,
        "preload": PRELOAD_OPTION,
        "variable": FOLDER_VARIABLE,
        "folder": str(folder),
        "print_env_file_options": _PRINT_ENV_FILE_OPTIONS,
        "stack_option": stack_option,
    }
    shim = folder / "bin" / "node"
    shim.parent.mkdir()
    quoted = {name: shlex.quote(word) for name, word in words.items()}
    shim.write_text(_SCRIPT.format(shell=_shell(), **quoted), "utf-8")
    shim.chmod(0o700)
    return shim
