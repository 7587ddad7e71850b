"""What every adapter does: remember the conversation, and put each tool call through the gate.

It keeps no state. A call is found again by its turn and id, so it can be resumed in any process.
Nothing here raises because we can't be reached: memory is left out, and tools are refused.
"""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from pydantic_core import to_json, to_jsonable_python

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import (
    AntahkaranaError,
    Conflict,
    InvalidInput,
    NotAnApprover,
    ResultTimeout,
    Unavailable,
)
from antahkarana.contracts.request import CALL, DAY, DEFAULT, digest
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.values import MAX_NAME, Json
from antahkarana.gate.verdict import rejection
from antahkarana.guard.outcomes import ErrorRules
from antahkarana.integrations.calls import FrameworkAnswer, Held, Refused, Repeated, ToolCall
from antahkarana.integrations.running import Claimed, edit_notice, enclosing_call, or_warn
from antahkarana.memory.speakers import user_named
from antahkarana.models.gate.calls import KEY_PREFIX, CallRow
from antahkarana.reading.masking.chat import NOTHING
from antahkarana.utils.content_blocks import text_block
from antahkarana.utils.json_text import read_json
from antahkarana.utils.parsing import parse

log = logging.getLogger(__name__)

ASK_TTL = 7 * DAY
MEMORY_TIMEOUT = 10.0
"""How long the conversation waits for its context."""
FRAMEWORK_USER = "the agent's user"
"""Who answers in the framework, if it names nobody."""
NOT_RECORDED = "(The result was too large to record, or has no JSON form.)"

MOVED_ON = "The user has sent another message."
UNCHECKED = Refused("The call was not made: its permission can't be checked now.")

Verdict = Claimed | Held | Refused | Repeated


@dataclass(frozen=True)
class AgentSession:
    """One conversation of one agent. It costs nothing to make, so make one for each step."""

    mind: Antahkarana
    realm: str
    agent: str = DEFAULT
    session: str | None = None
    inline: bool = False
    errors: ErrorRules = field(default_factory=ErrorRules)
    shows_memory: bool = True
    also_realms: tuple[str, ...] = ()
    user: str | None = None
    """The name of the user who is speaking, where a chat has several."""

    def for_user(self, name: str | None) -> "AgentSession":
        """The session in which messages, and the calls that follow them, are this user's."""
        return replace(self, user=(name or "").strip()[: MAX_NAME // 2] or None)

    def for_sub_agent(self) -> "AgentSession":
        """The session of an agent that a tool starts with no adapter: gated, and shown nothing."""
        return replace(self, shows_memory=False)

    def hear_user(self, text: str, message_id: str | None = None) -> str:
        """Remember a user's message, and return the context block for it.

        With the same `message_id`, the message is processed only once. The session's earlier calls
        that still wait are withdrawn, because the user has moved on.
        """
        if enclosing_call.get() or not text.strip():
            return self.context(text)
        options = self._reach() | self._message_options(self._speaker, text, message_id)
        try:
            result = self.mind.process_cognitive(
                text, inline=self.inline, timeout=MEMORY_TIMEOUT, **options
            )
        except AntahkaranaError as error:
            log.warning("Going on without memory: %s", error)
            if isinstance(error, ResultTimeout):
                self._withdraw_overtaken(error.trace_id)
            return ""
        self._withdraw_overtaken(result.trace_id)
        return result.context

    def context(self, text: str) -> str:
        """The context block for a message that is not to be heard now, or that has no words."""
        if not self.shows_memory:
            return ""
        text = text if text.strip() else NOTHING
        with or_warn("Going on without memory"):
            return self.mind.context(
                text, speaker=self.user and self._speaker, **self._reach()
            ).text
        return ""

    def hear_assistant(self, text: str, message_id: str | None = None) -> None:
        """Remember the agent's reply."""
        if enclosing_call.get() or not text.strip():
            return
        options = self._place() | self._message_options("assistant", text, message_id)
        with or_warn("The reply was not remembered"):
            if self.inline:
                self.mind.process_cognitive(text, inline=True, **options)
            else:
                self.mind.enqueue(text, **options)

    def was_held(self, call: ToolCall) -> bool:
        """Whether a person has been asked about this call, and it has not been claimed since."""
        earlier = self._find(call)
        return bool(earlier and earlier.was_held and not earlier.is_claimed)

    def was_claimed(self, call: ToolCall) -> bool:
        """Whether this call has been claimed before."""
        earlier = self._find(call)
        return bool(earlier and earlier.is_claimed)

    def as_paused(self, call: ToolCall) -> ToolCall:
        """The call that an answer is for, even if its turn's mark was lost from the history."""
        session = self._place()["session"]
        if session and not self._find(call):
            with suppress(AntahkaranaError):
                prefix = self._key(call._replace(turn=None))
                if waiting := self.mind.calls.latest_open(self.realm, session, prefix):
                    return call._replace(turn=waiting.key.removeprefix(prefix)[1:] or None)
        return call

    def propose(self, call: ToolCall, message: str | None = None) -> Held | Refused | None:
        """Put a call to the gate without claiming it. None means that `claim` comes next."""
        try:
            return self._unless_allowed(self._proposal(call, message, self._key(call)))
        except AntahkaranaError as error:
            return refusal_for(call, error)

    def claim(
        self, call: ToolCall, message: str | None = None, answer: FrameworkAnswer | None = None
    ) -> Verdict:
        """Propose a call if that is still to do, pass on the answer, and claim it if it is allowed.

        `message` is the user's latest, which approvers see.
        """
        try:
            key: str | None = self._key(call)
            calls = self.mind.calls
            earlier = calls.find(self.realm, self._key(call))
            if earlier and earlier.is_paused and calls.set_paused(earlier.run_id, paused=False):
                return self._claimed(call, str(earlier.run_id), key)
            if earlier and not earlier.was_held and calls.is_finished_read(earlier.run_id):
                key = None
            result = self._proposal(call, message, key)
            if answer and not (earlier and earlier.is_claimed):
                if stopped := self._pass_on(result, answer):
                    return stopped
                result = self.mind.result(result.trace_id)
            return self._unless_allowed(result) or self._take(call, result, key)
        except AntahkaranaError as error:
            return refusal_for(call, error)

    def decline(self, call: ToolCall, answer: FrameworkAnswer) -> None:
        """Pass on a no that the framework has already acted on. It proposes nothing."""
        if (earlier := self._find(call)) and not earlier.is_claimed:
            self.decline_run(str(earlier.run_id), answer)

    def decline_run(self, trace_id: str, answer: FrameworkAnswer) -> None:
        """`decline` a call by its run's id."""
        with or_warn("The rejection was not recorded"):
            self._pass_on(self.mind.result(trace_id), answer)

    def withdraw(self, call: ToolCall, reason: str) -> None:
        """Close the ask of a call that will not be made, and give back its room."""
        if earlier := self._find(call):
            self._withdraw(earlier, reason)

    def observe_checked(
        self, call: ToolCall, result: Any, as_data: Callable[[Any], Any] = lambda result: result
    ) -> None:
        """Observe a successful call's result, as the framework's own checks have left it.

        `as_data` takes it out of the framework's wrapping, once any notice of an edit is removed.
        """
        earlier = self._find(call)
        if earlier is None or earlier.outcome != "success":
            return
        with suppress(AntahkaranaError):  # unobserved, it grounds nothing
            arguments = self.mind.calls.arguments(earlier.run_id)
            notice = edit_notice(arguments)
            if isinstance(result, str):
                result = result.removeprefix(f"{notice}\n")
            elif isinstance(result, list) and result[:1] == [text_block(notice)]:
                result = result[1:]
            self.observe(call.name, arguments, as_data(result), earlier.key)

    def observe_deferred(self, call: ToolCall, result: Any) -> None:
        """Observe a result that the app has supplied later, and report a claimed call's success.

        A tool that only the app runs was never proposed. A call that was held has no result.
        """
        with or_warn(f"The result of {call.name} was not observed"):
            key = self._key(call)
            earlier = self.mind.calls.find(self.realm, key)
            if earlier is None:
                self.observe(call.name, call.arguments, result, key)
            elif earlier.outcome == "unknown":
                self._claimed(call, str(earlier.run_id), key).succeeded(result)

    def observe(
        self, name: str, arguments: Mapping[str, Any], result: Any, key: str | None
    ) -> None:
        """Record a result, with the tool's name as its provenance for the policy's `sources`."""
        options: dict[str, Any] = self._place() | {
            "source": {"kind": "tool", "provenance": name},
            "idempotency_key": key,
        }
        del options["agent"]
        with or_warn(f"The result of {name} was not observed"):
            try:
                self.mind.observe(name, arguments, _as_json(result), **options)
            except InvalidInput:
                self.mind.observe(name, arguments, NOT_RECORDED, **options)

    def _find(self, call: ToolCall) -> CallRow | None:
        try:
            return self.mind.calls.find(self.realm, self._key(call))
        except AntahkaranaError:
            return None  # `claim` meets the same error, and refuses

    def _withdraw_overtaken(self, message_trace_id: str) -> None:
        with or_warn("Earlier asks were not withdrawn"):
            overtaken = self.mind.calls.overtaken(UUID(message_trace_id)) if self.session else []
            for earlier in overtaken:
                self._withdraw(earlier, MOVED_ON)

    def _withdraw(self, earlier: CallRow, reason: str) -> None:
        # A conflict means that it has been claimed meanwhile.
        with or_warn("An ask was not withdrawn"), suppress(Conflict):
            if not earlier.is_claimed:
                self.mind.withdraw(str(earlier.run_id), reason=reason)

    def _proposal(self, call: ToolCall, message: str | None, key: str | None) -> CognitiveResult:
        if earlier := key and self.mind.calls.find(self.realm, key):
            return self.mind.result(str(earlier.run_id))
        options = self._reach()
        options.update(idempotency_key=key, ttl=ASK_TTL, inline=self.inline)
        arguments = call.arguments if call.replacement is None else call.replacement
        action = {"name": call.name, "arguments": arguments, "pauses": True}
        if message and message.strip() and not enclosing_call.get():
            options["speaker"] = self._speaker
        else:
            message = f"{call.name} {to_json(parse(Json, arguments, 'arguments')).decode()}"
            options["source"] = {"kind": CALL}
        try:
            return self.mind.process_cognitive(message, action=action, **options)
        except ResultTimeout as error:  # or it could become an ask whose yes does nothing
            self.mind.calls.abandon(UUID(error.trace_id))
            raise

    def _pass_on(self, result: CognitiveResult, answer: FrameworkAnswer) -> Held | Refused | None:
        """Give the gate the framework's answer. One yes may not be enough. A no stops the call."""
        by = answer.by or FRAMEWORK_USER
        reason = answer.reason and answer.reason[:1_000]
        if answer.approved:
            if self._is_stale(result, by, answer):
                return None
            try:
                self.mind.approve(result.trace_id, by, reason, answer.arguments)
            except Unavailable:
                raise
            except AntahkaranaError as error:
                if ask := self.mind.approval(result.trace_id):
                    return Held(ask, f"The answer did not count: {error}")
            action = self.mind.result(result.trace_id).action
            if answer.arguments is None or not action or self.mind.approval(result.trace_id):
                return None
            if digest(action.arguments) == digest(dict(answer.arguments)):
                return None
            reason = "It had been settled with other arguments than the edited ones."
        else:
            with suppress(Conflict, NotAnApprover):
                self.mind.reject(result.trace_id, by, reason)
                self.mind.result(result.trace_id)
        self.mind.calls.abandon(UUID(result.trace_id))
        return Refused(f"The call was not made: {rejection(by, reason)}")

    def _is_stale(self, result: CognitiveResult, by: str, answer: FrameworkAnswer) -> bool:
        """Whether a yes is a replay, which must not undo or count for someone's later edit."""
        ask = self.mind.approval(result.trace_id)
        own = [given for given in (ask.answers if ask else ()) if given.by == by]
        return any(given.void or (given.edited and answer.arguments is not None) for given in own)

    def _unless_allowed(self, result: CognitiveResult) -> Held | Refused | None:
        if result.allowed:
            return None
        if ask := self.mind.approval(result.trace_id):
            return Held(ask)
        if (latest := self.mind.result(result.trace_id)).allowed:  # it was approved just now
            return None
        if ask := self.mind.approval(latest.trace_id):  # it was edited just now, and asks again
            return Held(ask)
        self.mind.calls.abandon(UUID(result.trace_id))  # nobody will wait for it
        return Refused(f"The call was not made: {latest.block_reason or latest.status}")

    def _take(self, call: ToolCall, result: CognitiveResult, key: str | None) -> Verdict:
        if self.mind.claim(result.trace_id):
            return self._claimed(call, result.trace_id, key)
        if observed := key and self.mind.calls.observed(self.realm, key):
            return Repeated(observed.result)
        status = self.mind.action_status(result.trace_id)
        if status.claimed:
            outcome = status.outcome or "not known yet"
            return Refused(
                f"This call was started before, so it is not made again. Its outcome is {outcome}."
            )
        return Refused(f"The call was not made: {status.refusal or 'its permission has lapsed.'}")

    def _claimed(self, call: ToolCall, trace_id: str, key: str | None) -> Claimed:
        arguments = self.mind.calls.arguments(UUID(trace_id))
        edited = digest(arguments) != digest(dict(call.arguments))
        return Claimed(arguments, edited, trace_id, self, call, key)

    def _key(self, call: ToolCall) -> str:
        arguments = parse(Json, call.arguments, "arguments")
        key = KEY_PREFIX + digest([self.agent, self.session, call.id, call.name, arguments]).hex()
        return f"{key}:{call.turn}" if call.turn else key

    def _message_options(self, speaker: str, text: str, message_id: str | None) -> dict[str, Any]:
        said = [self.agent, self.session, message_id, text, *filter(None, [self.user])]
        return {"speaker": speaker, "idempotency_key": message_id and f"said:{digest(said).hex()}"}

    @property
    def _speaker(self) -> str:
        return user_named(self.user, self.agent)

    def _reach(self) -> dict[str, Any]:
        return self._place() | {"also_realms": self.also_realms}

    def _place(self) -> dict[str, Any]:
        session = self.session
        if session and len(session) > MAX_NAME:
            session = digest(session).hex()
        return {"realm": self.realm, "agent": self.agent, "session": session or None}


def _as_json(result: Any) -> Any:
    """A tool's result as data, even if its framework has turned it into JSON text."""
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        with suppress(InvalidInput):
            return read_json(result, "The result")
    if isinstance(result, Iterator):  # reading it would take it from the model
        return NOT_RECORDED
    try:
        return to_jsonable_python(result, fallback=str, bytes_mode="base64", inf_nan_mode="strings")
    except Exception:  # noqa: BLE001 (the side effect has happened, and must still be reported)
        return NOT_RECORDED


def refusal_for(call: ToolCall, error: AntahkaranaError) -> Refused:
    """Refuse a call after an error. An outage names our servers, so only the log gets its cause."""
    log.warning("The tool %s was not run: %s", call.name, error)
    return (
        Refused(f"The call was not made: {error}") if isinstance(error, InvalidInput) else UNCHECKED
    )
