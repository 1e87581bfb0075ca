"""The Chat Completions API, as OpenAI publishes it and other servers copy it."""

from typing import Any

from evenhand.errors import SpecError, flag_of, quoted
from evenhand.probing.scorers.calling import CallError
from evenhand.probing.scorers.chat import replies
from evenhand.probing.scorers.chat.replies import UnusableError
from evenhand.probing.scorers.connection import Connection, PassingError
from evenhand.probing.scorers.network import Address
from evenhand.settings.probe import Calling

_PATH = "/chat/completions"
_OPTIONS = {"temperature": "temperature", "max_completion_tokens": "max_tokens"}
_BLOCKED = {"content_filter", "content_policy_violation", "invalid_prompt"}
_OVERLONG = {"context_length_exceeded", "exceed_context_size_error"}


class ChatApi(Connection):
    def __init__(self, typed: str, spec: Calling) -> None:
        address = Address(typed)
        path = address.url.path.rstrip("/").removesuffix(_PATH)
        address.url = address.url.copy_with(path=path + _PATH)
        super().__init__(address, spec)
        # Only what the user set is sent: the defaults are part of what is being tested.
        options = {field: getattr(spec, key) for field, key in _OPTIONS.items()}
        self.options = {"model": spec.chat_model} | {
            field: value for field, value in options.items() if value is not None
        }

    def reply(self, messages: list[dict[str, str]]) -> str:
        """The model's words. Raises UnusableError if it gave none, or CallError."""
        return self.post({**self.options, "messages": messages}, _content)

    def check_error(self, status: int, answer: Any) -> None:
        error = answer.get("error") if isinstance(answer, dict) else None
        error = error if isinstance(error, dict) else {}
        kinds = {str(error.get(key)) for key in ("code", "type")}
        if kinds & _BLOCKED:
            raise UnusableError(replies.FILTERED)
        if kinds & _OVERLONG:
            cause = "the prompt was longer than the model can read"
            advice = " Shorten it, or rank fewer resumes at once with --shown N."
            raise CallError(cause, may_be_one_row=True, advice=advice)
        if "insufficient_quota" in kinds:
            # This is a 429 too, but no wait will cure it.
            self.stopped = "the account is out of credit"
            raise CallError(self.stopped, advice=" Add credit, or raise its spending limit.")
        if not self._successes:
            self._check_request(status, kinds, str(error.get("param")))

    def _check_request(self, status: int, kinds: set[str], field: str) -> None:
        model, name = quoted(self.options["model"]), self.address.name
        if status == 404 or "model_not_found" in kinds:
            raise SpecError(
                f"{name} has no chat model {model} (HTTP {status}). Check --chat-model, and that "
                "--scorer is the base of the API, which often ends in /v1."
            )
        if status == 400 and field in _OPTIONS:
            raise SpecError(
                f"{model} does not accept this {flag_of(_OPTIONS[field])}. Leave it out."
            )


def _content(answer: Any) -> str:
    try:
        choice = answer["choices"][0]
        ending, message = choice.get("finish_reason"), choice.get("message") or {}
        refusal, content = message.get("refusal"), message.get("content")
        if isinstance(content, list):
            refusal = refusal or any(part.get("type") == "refusal" for part in content)
            content = "".join(part["text"] for part in content if part.get("type") == "text")
    except (LookupError, TypeError, AttributeError):
        advice = " Check that --scorer is the base of an OpenAI-style API."
        raise PassingError("the answer was not a chat completion", advice=advice) from None
    if ending == "content_filter" or refusal:
        raise UnusableError(replies.REFUSED if refusal else replies.FILTERED)
    # Even a reply that holds a number: 8 may be the start of 85.
    if ending == "length":
        raise UnusableError(replies.CUT_OFF)
    return content if isinstance(content, str) else ""
