"""Our MCP tools, with the further checks that the API makes on a realm's key."""

from uuid import UUID

from fastapi import HTTPException

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.views import Data
from antahkarana.mcp.server import Tools
from antahkarana.web.caller import Caller
from antahkarana.web.routing import WAIT_SECONDS


class KeyTools(Tools):
    _wait_seconds = WAIT_SECONDS

    def __init__(self, caller: Caller, realm: str, agent: str | None) -> None:
        super().__init__(lambda: caller.mind, realm, agent)
        self._caller = caller

    def _check_writable(self, *, memory_id: UUID | None = None, key: str | None = None) -> None:
        try:
            self._caller.refuse_if_shared(self._realm, memory_id=memory_id, key=key)
        except HTTPException as error:
            raise InvalidInput(error.detail) from None

    def _redact(self, data: Data) -> Data:
        return dict(self._caller.redact(data))
