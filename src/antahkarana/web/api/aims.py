"""Routes on goals and focus."""

from fastapi import APIRouter

from antahkarana.contracts.result import Focus, Goal
from antahkarana.contracts.values import Frozen, Text
from antahkarana.web.api.shapes import InRealm, Page, Paging, offset_page, sdk_arguments
from antahkarana.web.caller import Who

router = APIRouter(tags=["goals and focus"])


class NewGoal(InRealm, frozen=True):
    text: Text


class NewFocus(InRealm, frozen=True):
    topic: Text
    minutes: float = 25


class Resumed(Frozen, frozen=True):
    resumed: int


@router.get("/goals")
def goals(
    caller: Who, window: Paging, realm: str | None = None, closed: bool = False
) -> Page[Goal]:
    return offset_page(
        caller.mind.goals(caller.realm_or_default(realm), closed=closed, **window), window
    )


@router.post("/goals", status_code=201)
def add_goal(caller: Who, body: NewGoal) -> Goal:
    """Add a goal, against which the realm's actions are measured."""
    return caller.mind.add_goal(**sdk_arguments(body, caller))


@router.post("/goals/{goal_id}/complete")
def complete_goal(caller: Who, goal_id: str) -> Goal:
    return caller.mind.complete_goal(caller.owned("goal", goal_id))


@router.post("/goals/{goal_id}/drop")
def drop_goal(caller: Who, goal_id: str) -> Goal:
    return caller.mind.drop_goal(caller.owned("goal", goal_id))


@router.get("/focus")
def focus_history(caller: Who, window: Paging, realm: str | None = None) -> Page[Focus]:
    return offset_page(caller.mind.focus_history(caller.realm_or_default(realm), **window), window)


@router.post("/focus", status_code=201)
def start_focus(caller: Who, body: NewFocus) -> Focus:
    return caller.mind.start_focus(**sdk_arguments(body, caller))


@router.delete("/focus")
def end_focus(caller: Who, realm: str | None = None) -> Resumed:
    return Resumed(resumed=caller.mind.end_focus(caller.realm(realm)))
