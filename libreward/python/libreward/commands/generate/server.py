"""One request to an OpenAI-compatible server."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import openai

from libreward.errors import RewardError

# Appendix E of "The Shape of Reasoning".
SYSTEM_PROMPT = (
    "You are an expert competition mathematician. Solve the problem carefully and present a clear, rigorous "
    "step-by-step solution. Ensure each step is justified and consistent. End with the final line formatted "
    "exactly as 'Final Answer: <number>'."
)


class RequestError(RewardError):
    """This request failed, and others may not."""


class ServerError(RewardError):
    """No request can succeed."""


@contextlib.contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The client would send them as headers to whatever server this is: keys, the organisation and others."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


class Server:
    def __init__(self, url: str, api_key: str | None, timeout: float, retries: int) -> None:
        self._url = url
        with _without_openai_variables():
            self._client = openai.AsyncOpenAI(
                base_url=url,
                api_key=api_key or "none",
                timeout=openai.Timeout(timeout, connect=10),
                max_retries=retries,
            )

    async def close(self) -> None:
        await self._client.close()

    async def solve(self, problem: str, model: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of a row that come from the model."""
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=model,
                messages=[{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": problem}],
                extra_body=settings,
            )
        except openai.APITimeoutError:
            raise RequestError("the server did not answer in time; see --timeout") from None
        except openai.APIConnectionError as error:
            raise ServerError(f"cannot reach {self._url}: {error.__cause__ or error}") from None
        except openai.APIStatusError as error:
            cause = f"{self._url} answered {error.status_code}: {error.response.text!r:.400}"
            if error.status_code in (401, 403, 404):
                raise ServerError(f"{cause}; check --url, --model and --api-key-env") from None
            raise RequestError(cause) from None
        return _reply_of(response.http_response.text)


def _reply_of(body: str) -> dict[str, Any]:
    try:
        choice = json.loads(body)["choices"][0]
        message = choice["message"]
        content = message.get("content") or ""
        # Ollama uses the first name, and llama.cpp the second.
        reasoning = message.get("reasoning") or message.get("reasoning_content") or None
        trace = "".join(["<think>\n", reasoning, "\n</think>\n", content] if reasoning else [content])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise RequestError(f"the answer is not a chat completion: {body!r:.200}") from None
    return {
        "trace": trace,
        "reasoning": reasoning,
        "content": content,
        "finish_reason": choice.get("finish_reason"),
    }
