"""Lets ga-run play trials of a Python game. Copy this file beside the game, and write:

    import ga_run

    def play(trial):
        return {"won": True}

    ga_run.serve(play)

Unless the game is started with --ga-run={port}:{token}, `serve` returns False at once.
"""

import json
import socket
import sys

FLAG = "--ga-run="


def serve(play):
    """Calls `play` with what `fitness` sent, and answers with what it returns, until ga-run has gone."""
    address = next((argument[len(FLAG):] for argument in sys.argv if argument.startswith(FLAG)), None)
    if address is None:
        return False
    port, token = address.split(":")
    with socket.create_connection(("127.0.0.1", int(port))) as connection, connection.makefile("rb") as lines:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(f"{token}\n".encode())
        for line in lines:
            answer = json.dumps(play(json.loads(line)), allow_nan=False, default=_plain)
            connection.sendall(f"{answer}\n".encode())
    return True


def _plain(value):
    """NumPy has numbers and booleans of its own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"play returned a {type(value).__name__}, which JSON cannot hold")
