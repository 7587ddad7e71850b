import asyncio
import json

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, ToolApproved, ToolDenied
from pydantic_ai.messages import (
    ModelMessagesTypeAdapter,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from antahkarana.integrations.pydantic_ai import AntahkaranaCapability
from tests.integrations.drivers import Turn, tools


class Driver:
    def __init__(self, mind, realm, folder, replies, use_async, capabilities=(), **options):
        self._pause = folder / "pause.json"
        self._use_async = use_async
        self._replies = iter(replies)
        self._messages = []
        self.requests = []
        self._agent = Agent(
            FunctionModel(self._reply, stream_function=self._stream),
            instructions="Be kind.",
            capabilities=[AntahkaranaCapability(mind, realm=lambda ctx: realm), *capabilities],
            **{"tools": tools(folder), "output_type": [str, DeferredToolRequests]} | options,
        )

    def send(self, text):
        return self._run(text, message_history=self._messages)

    def resume(self, approved=True, reason=None, arguments=None, by=None):
        history, waiting = json.loads(self._pause.read_text())
        answer = ToolApproved(override_args=arguments) if approved else ToolDenied(reason)
        results = DeferredToolResults(
            approvals=dict.fromkeys(waiting, answer),
            answered_by=dict.fromkeys(waiting, by) if by else {},
        )
        messages = ModelMessagesTypeAdapter.validate_json(history)
        return self._run(None, message_history=messages, deferred_tool_results=results)

    def history(self):
        return ModelMessagesTypeAdapter.dump_json(self._messages).decode()

    def _next(self, messages, info):
        parts = (part for message in messages for part in message.parts)
        self.requests.append(
            [info.instructions, *(str(getattr(each, "content", "")) for each in parts)]
        )
        return next(self._replies)

    def _reply(self, messages, info):
        if isinstance(reply := self._next(messages, info), str):
            return ModelResponse([TextPart(reply)])
        return ModelResponse([ToolCallPart(name, args, id) for id, name, args in reply])

    async def _stream(self, messages, info):
        if isinstance(reply := self._next(messages, info), str):
            yield reply[:3]
            yield reply[3:]
            return
        for index, (id, name, args) in enumerate(reply):
            yield {index: DeltaToolCall(name, json.dumps(args), tool_call_id=id)}

    def _run(self, text, **options):
        async def run():
            if not self._use_async:
                result = await self._agent.run(text, **options)
                return result.output, result.all_messages()
            async with self._agent.run_stream(text, **options) as stream:
                output = await stream.get_output()
            return output, stream.all_messages()

        output, self._messages = asyncio.run(run())
        waiting = [call.tool_call_id for call in getattr(output, "approvals", ())]
        if waiting:
            self._pause.write_text(json.dumps([self.history(), waiting]))
        parts = (part for message in self._messages for part in message.parts)
        results = [part.model_response_str() for part in parts if isinstance(part, ToolReturnPart)]
        return Turn(len(waiting), results)
