"""What the layers add to the context block: the agent's role, goals, lessons and answers."""

from sqlalchemy import Connection

from antahkarana.gate.verdict import is_stopped
from antahkarana.memory.context.block import quote
from antahkarana.models.aims import goals
from antahkarana.models.gate import ledger, votes
from antahkarana.models.gate.votes import VoteRow
from antahkarana.workers.core import recollection
from antahkarana.workers.core.records import Alignment, Identity
from antahkarana.workers.core.run import Run

MAX_GOAL_CHARACTERS = 300
MAX_LESSON_CHARACTERS = 600
STOPPED = "Something else has since stopped the action, so it is not allowed."


def context_sections(db: Connection, run: Run) -> dict[str, list[str]]:
    """The lines under each heading. A run records only ids, so the words are read now."""
    sections = {}
    if identity := run.record(Identity):
        sections["Role"] = [_indented(identity.role)] if identity.role else []
        sections["Constraints"] = list(map(_indented, identity.constraints))
    if (alignment := run.record(Alignment)) and alignment.goal_ids:
        drifts = run.request.action and alignment.outcome == "drift"
        heading = "Goals (this action is off them)" if drifts else "Goals"
        texts = goals.texts(db, alignment.goal_ids)
        sections[heading] = [quote(goal, MAX_GOAL_CHARACTERS) for goal in texts]
    precedents = run.precedents()
    if precedents.lessons:
        lessons = ledger.lessons(db, precedents.lessons)
        sections["Lessons from earlier actions"] = [
            quote(lesson, MAX_LESSON_CHARACTERS) for lesson in lessons
        ]
    if precedents.pending and run.request.action and not run.read_only:
        name = run.request.action.name
        sections["Under way"] = [
            f"Earlier {name} actions with no outcome yet: {len(precedents.pending)}"
        ]
    sections[recollection.ACTIONS_HEADING] = recollection.action_lines(db, run)
    sections[recollection.QUESTIONS_HEADING] = recollection.question_lines(db, run)
    cast = votes.of_runs(db, [run.id]) if run.may_have_answers else []
    if said := [
        _answer_line(vote) for vote in cast if not vote.void and (vote.reason or vote.edited)
    ]:
        is_overtaken = cast[-1].approved and is_stopped(run.objections)
        sections["From the approvers"] = said + ([STOPPED] if is_overtaken else [])
    return sections


def _indented(text: str) -> str:
    """Indent a text's further lines, so that none is read as a heading."""
    return text.replace("\n", "\n  ")


def _answer_line(vote: VoteRow) -> str:
    verb = "Edited and approved" if vote.edited else "Approved" if vote.approved else "Rejected"
    return f"{verb}: {quote(vote.reason, MAX_LESSON_CHARACTERS)}" if vote.reason else verb
