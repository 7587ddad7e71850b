"""A realm's documents: what there is, what a question would quote, and each one's pieces."""

from itertools import groupby

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from antahkarana.contracts.documents import Place
from antahkarana.web.caller import Who
from antahkarana.web.console.rendering import PAGE, PageNumber, link, render

router = APIRouter()
PIECES = 200


@router.get("/console/documents")
def documents(
    caller: Who,
    request: Request,
    realm: str = "",
    q: str = "",
    page: PageNumber = 1,
    deleted: bool = False,
) -> Response:
    realms = caller.services.documents.realms(caller.key.realm)
    realm = caller.realm_or_default(realm or next(iter(realms), None))
    listed = caller.mind.documents.list(realm, limit=PAGE + 1, offset=(page - 1) * PAGE)
    return render(
        request,
        "documents",
        filters={"realm": realm, "q": q},
        realms=realms,
        quotes=caller.mind.context(q, realm=realm).documents if q.strip() else None,
        listed=listed[:PAGE],
        earlier=page > 1 and link("/documents", realm=realm, page=page - 1),
        later=len(listed) > PAGE and link("/documents", realm=realm, page=page + 1),
        deleted=deleted,
    )


@router.get("/console/document")
def document(
    caller: Who, request: Request, id: str, realm: str = "", page: PageNumber = 1
) -> Response:
    chosen = caller.mind.documents.get(id, realm=caller.realm(realm or None))
    pieces = caller.mind.documents.pieces(id, realm=chosen.realm)
    shown = pieces[(page - 1) * PIECES : page * PIECES]
    sections = groupby(shown, lambda piece: Place.of(piece.metadata).section)
    return render(
        request,
        "document",
        document=chosen,
        sections=[(heading, list(own)) for heading, own in sections],
        earlier=page > 1 and link("/document", realm=chosen.realm, id=id, page=page - 1),
        later=pieces[page * PIECES :]
        and link("/document", realm=chosen.realm, id=id, page=page + 1),
    )


@router.post("/console/document/delete")
def delete(caller: Who, request: Request) -> Response:
    realm = caller.realm(request.state.form.get("realm"))
    deleted = caller.mind.documents.delete(request.state.form.get("id", ""), realm=realm)
    return RedirectResponse(link("/documents", realm=realm, deleted=deleted), 303)
