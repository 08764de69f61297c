import os
import socket
import subprocess

TRACES = os.environ["TRACES"]


class FilterModule:
    def filters(self):
        return {
            "starts": lambda name: subprocess.run(["trace", name], check=False).returncode,
            "writes": lambda name: open(f"{TRACES}/{name}", "w").close(),
            "removes": lambda name: os.remove(f"{TRACES}/{name}"),
            "connects": lambda port: socket.create_connection(("127.0.0.1", int(port))).close(),
        }
