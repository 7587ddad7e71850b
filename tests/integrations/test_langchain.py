"""What only LangChain has."""

import pytest
from langchain.agents.middleware import PIIMiddleware
from langchain_core.tools import tool

from tests.integrations.drivers.langchain import Driver
from tests.integrations.test_adapters import POLICY, refunds

IMAGE = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
REDACTING = PIIMiddleware("email", apply_to_input=False, apply_to_tool_results=True)


@pytest.mark.parametrize(
    ("text", "structured", "middleware", "expected"),
    [
        ('{"paid": 80}', None, [], {"paid": 80}),
        ("Paid.", {"paid": 80}, [], {"paid": 80}),
        ("To a@example.com", {"to": "a@example.com"}, [REDACTING], "To [REDACTED_EMAIL]"),
    ],
)
def test_an_mcp_tools_blocks_are_read_as_data_and_carry_the_notice_of_an_edit(
    mind, realm, tmp_path, sql, text, structured, middleware, expected
):
    @tool(response_format="content_and_artifact")
    def refund(amount: float):
        """Answer as the tools of `langchain.mcp` do."""
        blocks = [{"type": "text", "text": text, "id": "lc_1"}, IMAGE]
        return blocks, structured and {"structured_content": structured}

    mind.apply_policy(POLICY)
    chat = Driver(mind, realm, tmp_path, [refunds(250), "Done."], False, middleware, tools=[refund])
    chat.send("Refund my lamp")
    assert "approver changed" in chat.resume(arguments={"amount": 80}).tool_results[-1]
    observed = "SELECT result FROM antahkarana.observations WHERE realm = %s"
    assert sql(observed, realm) == [(expected,)]
