"""The last guard, which rests on Python alone: no program starts, no socket connects and no file changes.

It holds for whatever slips past the stand-in plugins, as in an Ansible that updrift has not met.
It is no sandbox: a plugin that sets out to evade it can.
"""

from __future__ import annotations

import os
import sys
import tempfile
import threading
from typing import Any

from ansible.cli import CLI
from ansible.inventory.manager import InventoryManager
from ansible.vars import manager as variables

from rehearsal import reads
from rehearsal.seam import Function, around

PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.forkpty", "pty.spawn")
NETWORK = (
    "socket.connect",
    "socket.bind",
    "socket.sendto",
    "socket.sendmsg",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "socket.gethostbyaddr",
)
FILES = (
    "os.chmod",
    "os.chown",
    "os.mkdir",
    "os.remove",
    "os.rmdir",
    "os.setxattr",
    "os.truncate",
    "os.utime",
    "shutil.rmtree",
    "sqlite3.connect",
)
TWO_FILES = ("os.link", "os.rename", "os.symlink")
WATCHED = frozenset((*PROGRAMS, *NETWORK, *FILES, *TWO_FILES, "open", "syslog.syslog"))
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_gate = threading.local()


def install() -> None:
    # The inventory and the vault's password may come from programs, as under --list-tasks.
    around(InventoryManager, "parse_sources", _let_through)
    around(variables, "get_vars_from_path", _let_through)
    around(variables, "get_vars_from_inventory_sources", _let_through)
    around(CLI, "setup_vault_secrets", _let_through)
    CLI.setup_vault_secrets = staticmethod(CLI.setup_vault_secrets)
    scratch = os.path.join(os.path.realpath(tempfile.gettempdir()), "")

    def private(path: Any) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return isinstance(path, int)
        real = os.path.realpath(os.fsdecode(path))
        return real == os.devnull or os.path.join(real, "").startswith(scratch)

    def harmless(event: str, args: tuple[Any, ...]) -> bool:
        if event == "open":
            return not args[2] & WRITING or private(args[0])
        if event in ("socket.connect", "socket.bind"):
            return private(args[1])
        if event in TWO_FILES:
            return private(args[0]) and private(args[1])
        return event in FILES and private(args[0])

    def watch(event: str, args: tuple[Any, ...]) -> None:
        if event in WATCHED and not getattr(_gate, "open", False) and not harmless(event, args):
            reads.note("refused", "", event)
            raise PermissionError(f"updrift does not let a playbook use {event}")

    sys.addaudithook(watch)


def _let_through(original: Function, *args: Any, **kwargs: Any) -> Any:
    before, _gate.open = getattr(_gate, "open", False), True
    try:
        return original(*args, **kwargs)
    finally:
        _gate.open = before
