"""Hands each host's result to updrift as one line of JSON on standard output."""
from __future__ import absolute_import, division, print_function

import json
import sys

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "updrift"

    def _emit(self, **event):
        sys.stdout.write("\nupdrift-event " + json.dumps(event) + "\n")
        sys.stdout.flush()

    def _report(self, status, result):
        fields = result._result
        reasons = [fields.get("stderr"), fields.get("msg")]
        self._emit(
            status=status,
            host=result._host.get_name(),
            output=fields.get("stdout", ""),
            reason="\n".join(r.strip() for r in reasons if r and hasattr(r, "strip")),
        )

    def v2_playbook_on_play_start(self, play):
        # No task asks for this: one that runs once would fail for all with its one host.
        hosts = play.get_variable_manager().get_vars(play=play)["ansible_play_hosts_all"]
        self._emit(status="start", hosts=list(hosts))

    def v2_runner_on_ok(self, result):
        self._report("ok", result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._report("failed", result)

    def v2_runner_on_unreachable(self, result):
        self._report("unreachable", result)
