"""The controller alone, with no server: two streams of work share a budget of three asks."""

from antahkarana.controller import (
    Budget,
    Change,
    Item,
    Question,
    Stream,
    naive_seams,
    supervise_stream_of_streams,
)

MERGE = Question("Merge it?", options=("merge", "close"), recommended="merge")

reviews = Stream(
    Item("reviews", scope="reviews", model_confidence=0.9),
    [
        Item("typo", scope="reviews", model_confidence=0.95),
        Item("polish", scope="reviews", changes=(Change.SUBSTANTIVE, Change.COSMETIC)),
        Item("new API", scope="reviews", stakes=0.5, model_confidence=0.3, question=MERGE),
        Item("rename", scope="reviews", stakes=0.2, model_confidence=0.5, question=MERGE),
        Item("drop a table", scope="reviews", stakes=0.95, question=MERGE),
    ],
)
rewrite = Stream(Item("rewrite", scope="rewrite", stakes=0.4, question=MERGE), [Item("step 1")])

seams = naive_seams(Budget(root=3), transport=lambda item: None)
for stream in supervise_stream_of_streams([reviews, rewrite], seams):
    print(f"{stream.item.id}: {stream.disposition}")
    for decision in stream.children:
        print(f"  {decision.item.id}: {decision.disposition}")
