"""Decides which plugins are loaded. Any that could act, and is not listed here, gets a stand-in, and is not even imported."""

from __future__ import annotations

import os
import types
from typing import Any

import ansible.plugins
from ansible.plugins.action import ActionBase
from ansible.plugins.callback import CallbackBase
from ansible.plugins.connection import ConnectionBase
from ansible.plugins.loader import PluginLoader, action_loader, callback_loader, connection_loader, lookup_loader
from ansible.plugins.lookup import LookupBase
from ansible.plugins.strategy import linear

from rehearsal import reads, tasks, wire
from rehearsal.seam import Function, around

BUILT_IN = os.path.dirname(ansible.plugins.__file__)

# These only set variables or judge them.
ACTIONS = {"add_host", "assert", "debug", "fail", "group_by", "include_vars", "set_fact", "set_stats", "validate_argument_spec"}

# These only read files or compute.
LOOKUPS = {
    "config", "csvfile", "dict", "env", "file", "fileglob", "first_found", "indexed_items", "ini", "inventory_hostnames", "items",
    "list", "nested", "sequence", "subelements", "template", "together", "unvault", "varnames", "vars",
}  # fmt: skip
COLLECTED_LOOKUPS = tuple(
    f"/ansible_collections/{collection}/plugins/lookup/{name}.py"
    for collection, names in {
        "community/general": ("cartesian", "collection_version", "dependent", "filetree", "flattened"),
        "ansible/utils": ("get_path", "index_of", "to_paths"),
    }.items()
    for name in names
)


class Action(ActionBase):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        return tasks.answer(self, task_vars or {})


class Lookup(LookupBase):
    def run(self, terms: object, variables: object = None, **_: object) -> list[str]:
        reads.note("unrun", "", os.path.splitext(os.path.basename(self._original_path))[0])
        return [""]


class Connection(ConnectionBase):
    transport = "updrift"

    def _connect(self, *_: object, **__: object) -> None:
        raise PermissionError("updrift makes no connection")

    exec_command = put_file = fetch_file = _connect

    def close(self) -> None:
        pass


class Callback(CallbackBase):
    # Ansible starts only one callback of this type, however many it finds.
    CALLBACK_TYPE = "stdout"
    CALLBACK_VERSION = 2.0

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if not ignore_errors:
            wire.ask("failed", host=(getattr(result, "host", None) or result._host).name)


def install() -> None:
    around(PluginLoader, "_load_module_source", _load)


def in_place() -> bool:
    """Reports whether Ansible does load its plugins through this module."""
    probes = (
        (action_loader, "command", Action),
        (connection_loader, "local", Connection),
        (lookup_loader, "pipe", Lookup),
        (callback_loader, "minimal", Callback),
    )
    return all(issubclass(loader.get(name, class_only=True), stand_in) for loader, name, stand_in in probes)


def _load(original: Function, loader: Any, *args: str, **kwargs: str) -> object:
    path = os.fsdecode(kwargs.get("path") or args[-1])
    name = os.path.splitext(os.path.basename(path))[0]
    built_in = os.path.dirname(os.path.dirname(path)) == BUILT_IN
    kind = loader.class_name
    if kind == "StrategyModule":
        return linear
    if kind == "LookupModule" and ((built_in and name in LOOKUPS) or path.endswith(COLLECTED_LOOKUPS)):
        module = original(loader, *args, **kwargs)
        around(module.LookupModule, "run", lambda run, *args, **kwargs: _look_up(name, run, *args, **kwargs))
        return module
    stand_in = {"ActionModule": Action, "LookupModule": Lookup, "Connection": Connection, "CallbackModule": Callback}.get(kind)
    if stand_in is None or (kind == "ActionModule" and built_in and name in ACTIONS):
        return _import(original, loader, *args, **kwargs)
    # Nothing says whether another's action takes free-form arguments. Ansible has a list of its own that do.
    return types.SimpleNamespace(**{kind: type(kind, (stand_in,), {"supports_raw_params": not built_in})})


def _import(load: Function, *args: object, **kwargs: object) -> object:
    """Libraries probe the system as they are imported. A refusal that they get over makes no guess."""
    try:
        with reads.collect() as refusals:
            return load(*args, **kwargs)
    except Exception:
        for read in refusals:
            reads.note(read.kind, read.host, *read.path)
        raise


def _look_up(name: str, run: Function, lookup: object, terms: Any, variables: Any = None, **options: object) -> object:
    if name == "vars":
        for term in terms:
            reads.variable(variables, str(term))
    elif name in ("csvfile", "file", "fileglob", "ini", "template"):
        for term in (*terms, options.get("file")):
            if isinstance(term, str):
                reads.note("file", "", term)
    return run(lookup, terms, variables=variables, **options)
