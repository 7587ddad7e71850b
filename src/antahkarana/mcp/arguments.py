"""The arguments that our MCP tools share, with the descriptions that a model reads."""

from typing import Annotated, Any

from pydantic import Field

from antahkarana.contracts.views import Data


def about(description: str) -> Any:
    return Field(description=description)


MemoryId = Annotated[str, about("The memory's id, as `recall` or `remember` gave it.")]
TraceId = Annotated[str, about("The run's trace_id, as `process` gave it.")]
Tags = Annotated[list[str] | None, about("Labels by which `recall` can filter.")]
Metadata = Annotated[Data | None, about("A JSON object of your own, which is kept with it.")]
Session = Annotated[str | None, about("The conversation's id. Use the same one on every turn.")]
Person = Annotated[str | None, about("Whose wishes and facts apply, if there are several people.")]
OccurredAt = Annotated[str | None, about("When it was said, in ISO 8601. The default is now.")]
Since = Annotated[str | None, about("The first day or time to include, such as 2026-04-01.")]
Until = Annotated[str | None, about("The last day or time to include, such as 2026-04-30.")]
