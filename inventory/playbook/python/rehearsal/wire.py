"""The line to updrift, which all of Ansible's workers share: one question, then its answer."""

from __future__ import annotations

import fcntl
import json
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

_answers: BinaryIO
_questions: BinaryIO
_among_processes: BinaryIO
_among_threads = threading.Lock()


def connect(lock_file: str) -> None:
    """Takes standard input and output for the line, and leaves Ansible neither."""
    global _answers, _questions, _among_processes
    _answers, _questions = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _among_processes = os.fdopen(os.open(lock_file, os.O_WRONLY | os.O_CREAT, 0o600), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.register_at_fork(before=_among_threads.acquire, after_in_parent=_among_threads.release, after_in_child=_among_threads.release)


def ask(kind: str, **fields: object) -> Any:
    question = json.dumps({"kind": kind, **fields}, default=_plain, skipkeys=True).encode()
    with _among_threads:
        fcntl.lockf(_among_processes, fcntl.LOCK_EX)
        try:
            _questions.write(question + b"\n")
            _questions.flush()
            answer = _answers.readline()
        finally:
            fcntl.lockf(_among_processes, fcntl.LOCK_UN)
    if not answer:
        os._exit(1)
    return json.loads(answer)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)) or (isinstance(value, Iterable) and hasattr(value, "append")):
        return list(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
