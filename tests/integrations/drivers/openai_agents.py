import asyncio

from agents import Agent, Runner, RunState, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from antahkarana.integrations.openai_agents import protect
from tests.integrations.drivers import Turn, tools

set_tracing_disabled(True)


def scripted(replies):
    return ScriptedModel(
        [assistant_message(reply)]
        if isinstance(reply, str)
        else [function_call(name, args, call_id=id) for id, name, args in reply]
        for reply in replies
    )


def requests_to(model):
    return [[call.system_instructions or "", *map(str, call.input)] for call in model.calls]


class Driver:
    def __init__(self, mind, realm, folder, replies, use_async, **options):
        self._pause = folder / "pause.json"
        self._use_async = use_async
        self._items = []
        self._model = scripted(replies)
        options = {"tools": list(map(function_tool, tools(folder)))} | options
        agent = Agent("Support", instructions="Be kind.", model=self._model, **options)
        self._agent = protect(agent, mind, realm=lambda context: realm, session="chat-1")

    @property
    def requests(self):
        return requests_to(self._model)

    def send(self, text, **fields):
        return asyncio.run(self.run([*self._items, {"role": "user", "content": text, **fields}]))

    def resume(self, approved=True, reason=None, always=False):
        return asyncio.run(self.answer(approved, reason, always))

    def history(self):
        return str(self._items)

    async def answer(self, approved=True, reason=None, always=False):
        """With `always`, only the first call is answered."""
        state = await RunState.from_string(self._agent, self._pause.read_text())
        for item in state.get_interruptions()[: 1 if always else None]:
            if approved:
                state.approve(item, always_approve=always)
            else:
                state.reject(item, always_reject=always, rejection_message=reason)
        return await self.run(state)

    async def run(self, given):
        if self._use_async:
            result = Runner.run_streamed(self._agent, given)
            async for _ in result.stream_events():
                pass
        else:
            result = await Runner.run(self._agent, given)
        self._items = result.to_input_list()
        if result.interruptions:
            self._pause.write_text(result.to_state().to_string())
        outputs = [str(item["output"]) for item in self._items if "output" in item]
        return Turn(len(result.interruptions), outputs)
