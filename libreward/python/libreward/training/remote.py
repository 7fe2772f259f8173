"""Scores on a `reward serve`. Needs only the standard library."""

from __future__ import annotations

import http.client
import json
import time
import urllib.parse
from collections.abc import Iterator, Sequence
from typing import Any

from libreward.binding import json_lines
from libreward.errors import ConfigError, InputError, ServerError
from libreward.training.scored import Request, Scored

# Long enough for a server to restart, or for Ray to replace a replica.
RETRY_SECONDS = 120.0
REPLY_SECONDS = 600.0
# Well under the server's body limit.
BATCH_BYTES = 8 << 20


class RemoteBackend:
    def __init__(self, url: str) -> None:
        self._url = urllib.parse.urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise ConfigError("url must look like http://HOST:PORT or http://HOST:PORT/TOKEN")

    def prepare(self, requests: Sequence[Request]) -> list[dict[str, Any]]:
        return [rollout for body in _bodies(requests) for rollout in self._post("prepare", body)["rollouts"]]

    def score(self, requests: Sequence[Request], judge: bool, steps: bool) -> list[Scored]:
        replies = [self._post("score", body) for body in _bodies(requests, judge=judge, steps=steps)]
        return [
            Scored(*pair)
            for reply in replies
            for pair in zip(reply["results"], reply["outcomes"], strict=True)
        ]

    def _post(self, route: str, body: bytes) -> Any:
        """Scoring changes nothing, so it is safe to try again."""
        server = f"the reward server at {self._url.netloc}"  # Without the path, which may be the token.
        deadline, pause = time.monotonic() + RETRY_SECONDS, 0.1
        while True:
            try:
                status, reply = self._exchange(route, body)
            except (OSError, http.client.HTTPException) as error:
                failure = f"{server} cannot be reached: {error}"
            else:
                if status == http.client.OK:
                    return json.loads(reply)
                failure = f"{server} answered {status}: {reply.decode(errors='replace')[:2000]}"
                if status < http.client.INTERNAL_SERVER_ERROR:
                    raise (InputError if status == http.client.BAD_REQUEST else ServerError)(failure)
            if time.monotonic() + pause > deadline:
                raise ServerError(failure)
            time.sleep(pause)
            pause = min(2 * pause, 5)

    def _exchange(self, route: str, body: bytes) -> tuple[int, bytes]:
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        connection = kind(self._url.netloc, timeout=REPLY_SECONDS)
        try:
            path = f"{self._url.path.rstrip('/')}/{route}"
            connection.request("POST", path, body, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()


def _bodies(requests: Sequence[Request], **options: bool) -> Iterator[bytes]:
    start = size = 0
    for end, request in enumerate(requests, start=1):
        size += len(json_lines.encode(request))
        if size >= BATCH_BYTES or end == len(requests):
            yield json_lines.encode({"rollouts": requests[start:end], **options})
            start, size = end, 0
