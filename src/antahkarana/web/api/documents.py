"""Routes on documents. An id may have slashes in it."""

from functools import partial
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

from antahkarana.contracts.documents import Address, Document
from antahkarana.contracts.memory import Memory
from antahkarana.contracts.request import DEFAULT, Source
from antahkarana.contracts.values import Name
from antahkarana.web.api.shapes import InRealm, Page, Paging, offset_page, sdk_arguments
from antahkarana.web.caller import Who

router = APIRouter(tags=["documents"])
EXAMPLE = {"text": "# Returns\n\nYou have 30 days.", "realm": "shop"}


class NewDocument(InRealm, frozen=True):
    text: str
    title: Name | None = None
    url: Address | None = None
    source: Source = Source()


@router.get("/documents")
def list_documents(caller: Who, window: Paging, realm: str | None = None) -> Page[Document]:
    return offset_page(caller.mind.documents.list(caller.realm(realm), **window), window)


@router.put("/documents/{id:path}")
def put_document(
    caller: Who, id: str, document: Annotated[NewDocument, Body(examples=[EXAMPLE])]
) -> Document:
    """Add a document in Markdown, or replace its last revision."""
    return caller.mind.documents.put(id, **sdk_arguments(document, caller, changes=False))


@router.put("/document-files/{id:path}")
async def put_document_file(
    caller: Who,
    request: Request,
    id: str,
    realm: str | None = None,
    title: str | None = None,
    url: str | None = None,
    provenance: str = DEFAULT,
) -> Document:
    """The same for a file, which is the body: Markdown, text, HTML, PDF or Word."""
    put = partial(
        caller.mind.documents.put, title=title, url=url, source={"provenance": provenance}
    )
    return await run_in_threadpool(
        put, id, file=BytesIO(await request.body()), realm=caller.realm(realm)
    )


@router.get("/documents/{id:path}")
def get_document(caller: Who, id: str, realm: str | None = None) -> Document:
    return caller.mind.documents.get(id, realm=caller.realm(realm))


@router.get("/document-pieces/{id:path}")
def document_pieces(caller: Who, id: str, realm: str | None = None) -> list[Memory]:
    """The pieces of a document's current revision, in order."""
    return caller.mind.documents.pieces(id, realm=caller.realm(realm))


@router.delete("/documents/{id:path}", status_code=204)
def delete_document(caller: Who, id: str, realm: str | None = None) -> None:
    caller.mind.documents.delete(id, realm=caller.realm(realm))
