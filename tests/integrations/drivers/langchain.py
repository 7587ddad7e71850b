import asyncio
import pickle

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from antahkarana.integrations.langchain import AntahkaranaMiddleware
from tests.integrations.drivers import Turn, tools

CONFIG = {"configurable": {"thread_id": "chat-1"}}


class ScriptedModel(FakeMessagesListChatModel):
    prompts: list = []

    def bind_tools(self, *_, **__):
        return self

    def _generate(self, messages, *arguments, **options):
        self.prompts.append([message.text for message in messages])
        return super()._generate(messages, *arguments, **options)


def as_message(reply):
    if isinstance(reply, str):
        return AIMessage(reply)
    return AIMessage(
        "", tool_calls=[{"id": id, "name": name, "args": args} for id, name, args in reply]
    )


class Driver:
    def __init__(self, mind, realm, folder, replies, use_async, middleware=(), **options):
        self._pause = folder / "pause.pickle"
        self._use_async = use_async
        self._saver = InMemorySaver()
        model = ScriptedModel(responses=list(map(as_message, replies)), prompts=[])
        self.requests = model.prompts
        self._agent = create_agent(
            model,
            system_prompt="Be kind.",
            middleware=[AntahkaranaMiddleware(mind, realm=lambda runtime: realm), *middleware],
            checkpointer=self._saver,
            **{"tools": tools(folder)} | options,
        )

    def send(self, text, **fields):
        turn = self._run({"messages": [{"role": "user", "content": text, **fields}]})
        self.keep_pause()
        return turn

    def keep_pause(self):
        checkpoints = {thread: dict(spaces) for thread, spaces in self._saver.storage.items()}
        self._pause.write_bytes(
            pickle.dumps([checkpoints, dict(self._saver.writes), dict(self._saver.blobs)])
        )

    def resume(self, approved=True, reason=None, arguments=None):
        stores = (self._saver.storage, self._saver.writes, self._saver.blobs)
        for store, kept in zip(stores, pickle.loads(self._pause.read_bytes()), strict=True):
            store.clear()
            store.update(kept)
        decision = {"type": "approve" if approved else "reject", "message": reason}
        if arguments:
            decision = {"type": "edit", "edited_action": {"name": "refund", "args": arguments}}
        waiting = self._agent.get_state(CONFIG).interrupts
        turn = self._run(Command(resume={each.id: {"decisions": [decision]} for each in waiting}))
        if turn.paused:
            self.keep_pause()
        return turn

    def history(self):
        return str(self._agent.get_state(CONFIG).values)

    def _run(self, given):
        async def stream():
            return [
                event async for event in self._agent.astream(given, CONFIG, stream_mode="messages")
            ]

        if self._use_async:
            asyncio.run(stream())
        else:
            self._agent.invoke(given, CONFIG)
        state = self._agent.get_state(CONFIG)
        results = [each.text for each in state.values["messages"] if isinstance(each, ToolMessage)]
        return Turn(len(state.interrupts), results)
