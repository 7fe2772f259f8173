"""Scores on a `reward serve`. Needs only the standard library."""

from __future__ import annotations

import http.client
import json
import threading
import time
import urllib.parse
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from libreward.binding import json_lines
from libreward.errors import ConfigError, InputError, ServerError, VerifierError
from libreward.training import tokens
from libreward.training.batches import batches
from libreward.training.scored import Fields, Record, Scored
from libreward.training.settings import Settings

# Long enough for a server to restart, or for Ray to replace a replica.
RETRY_SECONDS = 120.0
REPLY_SECONDS = 600.0
# Well under the server's limits, and soon answered.
BATCH_BYTES = 8 << 20
BATCH_ROLLOUTS = 256

_ERRORS = {http.client.BAD_REQUEST: InputError, http.client.FAILED_DEPENDENCY: VerifierError}

T = TypeVar("T")


class RemoteBackend:
    def __init__(self, settings: Settings) -> None:
        try:
            url = urllib.parse.urlsplit(settings.url or "")
            self._host, self._port = url.hostname or "", url.port
            is_valid = url.scheme in ("http", "https") and self._host and url.username is None
        except ValueError:
            is_valid = False
        if not is_valid:
            raise ConfigError("url must look like http://HOST:PORT")
        self._server = f"the reward server at {url.netloc}"  # Without the path, which may be the token.
        self._is_https = url.scheme == "https"
        self._path = urllib.parse.quote(url.path.rstrip("/"), safe="/%")
        self._token = tokens.from_environment()
        self._config_hash: str | None = None

    def check(self, records: Sequence[Record], fields: Fields, judge: bool) -> None:
        self._post("check", json_lines.encode({"rollouts": records, "fields": fields, "judge": judge}))

    def prepare(self, records: Sequence[Record], fields: Fields, judge: bool) -> list[dict[str, Any]]:
        return self._in_batches("prepare", records, fields, {"judge": judge}, lambda reply: reply["rollouts"])

    def score(
        self,
        records: Sequence[Record],
        fields: Fields,
        judge: bool,
        steps: bool,
        cancel: threading.Event | None,
    ) -> list[Scored]:
        def read(reply: Any) -> list[Scored]:
            pairs = zip(reply["results"], reply["outcomes"], strict=True)
            return [Scored(result, outcome, judge and outcome is None) for result, outcome in pairs]

        return self._in_batches("score", records, fields, {"judge": judge, "steps": steps}, read)

    def _in_batches(
        self,
        route: str,
        records: Sequence[Record],
        fields: Fields,
        options: dict[str, bool],
        read: Callable[[Any], list[T]],
    ) -> list[T]:
        start = json_lines.encode({"fields": fields, **options}).removesuffix(b"}") + b', "rollouts": ['
        by_place: dict[int, T] = {}
        for places, lines in batches(records, fields, BATCH_ROLLOUTS, BATCH_BYTES):
            reply = self._post(route, start + b",".join(lines) + b"]}")
            by_place.update(zip(places, read(reply), strict=True))
        return [by_place[place] for place in range(len(records))]

    def _post(self, route: str, body: bytes) -> Any:
        """Scoring changes nothing, so it is safe to try again."""
        deadline, pause = time.monotonic() + RETRY_SECONDS, 0.1
        while True:
            try:
                status, reply = self._exchange(route, body)
            except (OSError, http.client.HTTPException) as error:
                failure = self._failure(f"cannot be reached: {error}")
            else:
                if status == http.client.OK:
                    return self._of_the_same_reward(json.loads(reply))
                failure = self._failure(f"answered {status}: {reply.decode(errors='replace')}")
                if status < http.client.INTERNAL_SERVER_ERROR and status != http.client.REQUEST_TIMEOUT:
                    raise _ERRORS.get(status, ServerError)(failure)
            if time.monotonic() + pause > deadline:
                raise ServerError(failure)
            time.sleep(pause)
            pause = min(2 * pause, 5)

    def _of_the_same_reward(self, reply: Any) -> Any:
        found = reply.get("config_hash")
        self._config_hash = self._config_hash or found
        if found != self._config_hash:
            raise ServerError(
                f"{self._server} now gives another reward: its config_hash was {self._config_hash} and is "
                f"{found}. Start it again as it was, or restart the run to accept the new reward"
            )
        return reply

    def _failure(self, cause: str) -> str:
        # A proxy may repeat the path or the headers in its reply.
        last = self._path.rpartition("/")[2]
        secrets = (self._token, last if tokens.is_valid(last) else None)
        return f"{self._server} {tokens.hidden(cause, *secrets)[:2000]}"

    def _exchange(self, route: str, body: bytes) -> tuple[int, bytes]:
        kind = http.client.HTTPSConnection if self._is_https else http.client.HTTPConnection
        connection = kind(self._host, self._port or kind.default_port, timeout=REPLY_SECONDS)
        headers = {"Content-Type": "application/json"}
        if self._token is not None:
            headers["Authorization"] = f"Bearer {self._token}"
        try:
            connection.request("POST", f"{self._path}/{route}", body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()
