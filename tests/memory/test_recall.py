"""Each phase has a case that it wins: without what it added, the right memory would rank lower."""

import pytest

from antahkarana import Conflict
from antahkarana.memory.themes import find_themes
from antahkarana.models.memory import search
from tests.support import action

NOISE = [
    "The printer is on the second floor.",
    "I bought a new umbrella.",
    "My cousin is visiting in August.",
    "The recycling goes out on Thursdays.",
    "I started a pottery class.",
    "Our neighbours have a trampoline.",
]


@pytest.fixture
def store(mind, realm):
    def remember(*texts, **options):
        return mind.remember_many({"text": text, "realm": realm} | options for text in texts)

    return remember


def assert_wins(phase, recalled, text):
    """Assert that `text` would rank lower without this phase's part of the scores."""
    names = [memory.text for memory in recalled]
    bare = [
        memory.text
        for memory in sorted(recalled, key=lambda memory: memory.why[phase] - memory.score)
    ]
    assert names.index(text) < bare.index(text), [(memory.text, memory.why) for memory in recalled]
    assert recalled[0].score == pytest.approx(sum(recalled[0].why.values()), abs=0.01)


def test_meaning_finds_a_paraphrase(mind, realm, store):
    store("My spouse is a surgeon.", *NOISE)
    [best, *rest] = mind.recall("What does my wife do for a living?", realm=realm)
    assert best.text == "My spouse is a surgeon."
    assert best.why["semantic"] > max(memory.why["semantic"] for memory in rest)
    assert list(best.why) == [
        "semantic",
        "keywords",
        "tags",
        "attractors",
        "spreading",
        "priming",
        "code",
        "post",
    ]


def test_keywords_outrank_a_closer_vector(mind, realm, store):
    exact = "The login page hangs after a password reset, as reported in XQ4471."
    store(exact, "Ticket XQ4417.", "Ticket XQ4741.")
    recalled = mind.recall("XQ4471", realm=realm)
    assert_wins("keywords", recalled, exact)
    assert recalled[0].text == exact


def test_a_correction_outranks_the_plain_remark(mind, realm, store):
    store("A chat touched on how to deploy.")
    store("Deploy by pushing a version tag, never from a laptop.", kind="correction")

    assert_wins(
        "tags",
        mind.recall("how to deploy", realm=realm),
        "Deploy by pushing a version tag, never from a laptop.",
    )


def test_a_tag_finds_what_the_words_do_not(mind, realm, store):
    store("Two tablets after supper.", tags=["medication"])
    store("The pharmacy closes at noon.", *NOISE)
    assert_wins("tags", mind.recall("my medication", realm=realm), "Two tablets after supper.")


def test_the_speaker_and_the_date_in_a_query_count(mind, realm, store):
    for speaker, month in (("Ana", "03"), ("Ana", "07"), ("Ben", "03")):
        store(
            f"I went hiking, trip {speaker[0]}{month}.",
            speaker=speaker,
            occurred_at=f"2024-{month}-10",
        )
    assert "A03" in mind.recall("Where did Ana hike in March 2024?", realm=realm)[0].text
    assert "A07" in mind.recall("What did Ana do on 10 July?", realm=realm)[0].text


def test_a_theme_raises_the_rank_of_its_members(mind, realm, store):
    member = "Tomatoes need watering daily."
    outsider = "The power plant sent an invoice."
    store(
        member,
        "The roses were pruned.",
        "Compost goes on the vegetable beds.",
        "Slugs ate the lettuce seedlings.",
        "The garden plants need sun.",
        outsider,
        "The invoice from the Garden Hotel was paid by card.",
        *(f"Invoice {n} was paid by card." for n in range(4)),
        *NOISE,
    )

    def member_ranks_higher():
        texts = [memory.text for memory in mind.recall("garden plants", realm=realm, limit=20)]
        return texts.index(member) < texts.index(outsider)

    assert not member_ranks_higher()
    assert find_themes(mind._runtime.database, realm, mind._runtime.database.begin) == 4
    assert member_ranks_higher()


def test_an_answer_is_found_through_its_question(mind, realm, store):
    store("Which city did you grow up in?", "Gdansk, until I was twelve.", session="s")
    store("The city council raised parking fees.", "Children grow so fast.", *NOISE)
    assert_wins(
        "spreading",
        mind.recall("city where they grew up", realm=realm),
        "Gdansk, until I was twelve.",
    )


def test_a_linked_fact_comes_with_the_first_hop(mind, realm, store):
    store(
        "My manager is Priya.",
        "Priya owns a cottage on Skye.",
        "My brother owns a flat.",
        "I manage my time badly.",
        *NOISE,
    )
    recalled = mind.recall("What property does my manager have?", realm=realm)
    assert_wins("spreading", recalled, "Priya owns a cottage on Skye.")
    assert "Priya owns a cottage on Skye." in [memory.text for memory in recalled[:3]]


def test_a_follow_up_question_stays_with_the_sessions_subject(mind, realm, store):
    store(
        "The Orion plan has ten seats.",
        "The Orion plan costs 40 euros.",
        "The Vega plan has two seats.",
        "The Vega plan costs 9 euros.",
    )
    for plan in ("Orion", "Vega"):
        mind.recall(f"How many seats does {plan} have?", realm=realm, session=plan)
        assert (
            f"{plan} plan costs"
            in mind.recall("And what does it cost?", realm=realm, session=plan)[0].text
        )


def test_a_symbol_brings_its_callers_and_callees_and_follows_the_code(mind, realm, tmp_path):
    (module := tmp_path / "shop.py").write_text(
        "def charge_card(order):\n    '''Take the money.'''\n    return gateway.post(order)\n"
        "def post(body): ...\n"
        "class Cart:\n    def finish(self):\n        charge_card(self)\n"
        + "".join(f"def card_charge_report_{n}(): ...\n" for n in range(5))
    )

    def symbols():
        return [
            memory.metadata["symbol"]
            for memory in mind.recall("what breaks if charge_card changes?", realm=realm, limit=3)
        ]

    assert mind.index_code(tmp_path, realm) == mind.index_code(tmp_path, realm) == 9
    assert (symbols()[0], set(symbols()[1:])) == ("charge_card", {"post", "Cart.finish"})
    module.write_text(module.read_text().replace("def finish", "def pay"))
    mind.index_code(tmp_path, realm)
    assert set(symbols()) == {"charge_card", "post", "Cart.pay"}


def test_copies_of_one_sentence_do_not_crowd_out_another(mind, realm, store):
    for day in range(1, 9):
        store("The bus to work was late.", occurred_at=f"2026-01-0{day}")
    store("The tram is a quicker way to work.")
    assert_wins(
        "post", mind.recall("the bus to work", realm=realm), "The tram is a quicker way to work."
    )


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("My desk is on floor 2.", "My desk is on floor 6.", "Which floor is my desk on?"),
        ("I live in Utrecht.", "I moved to Ghent in the autumn.", "Where do I live?"),
        (
            "I prefer to be contacted by email.",
            "Actually, contact me by phone, not email.",
            "How do I prefer to be contacted?",
        ),
        ("I eat fish.", "I no longer eat fish.", "Do I eat fish?"),
        (
            "The rehearsal is on Sunday.",
            "The rehearsal was moved to Monday.",
            "When is the rehearsal?",
        ),
    ],
)
def test_a_newer_statement_goes_first_and_opens_a_tension(
    run, mind, realm, store, old, new, question
):
    older, newer, *_ = store(old, new, *NOISE)
    first, second = mind.recall(question, realm=realm, limit=2)
    assert (first.text, second.text, second.contradicted_by) == (new, old, newer.id)
    assert [(tension.older.id, tension.newer.id) for tension in mind.tensions(realm)] == [
        (older.id, newer.id)
    ]
    assert mind.history(older.id) == [newer, older]
    result = run(question)
    assert (result.memories[0].text, result.answer in (new, None)) == (new, True)


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("My niece lives in Accra.", "My nephew lives in Quito.", "Where does my niece live?"),
        (
            "The invoice for order 12 is 30 euros.",
            "The invoice for order 13 is 30 euros.",
            "What was the invoice for order 12?",
        ),
        ("I have a tortoise.", "I have a ferret.", "Do I have a tortoise?"),
        ("Crate 5 weighs 20 kg.", "Crate 6 weighs 35 kg.", "How heavy is crate 5?"),
        ("I live in Utrecht.", "I switched to decaf.", "Where do I live?"),
    ],
)
def test_a_newer_memory_about_something_else_does_not_jump_ahead(
    mind, realm, store, old, new, question
):
    store(old, new, *NOISE)
    assert mind.recall(question, realm=realm)[0].text == old
    assert mind.tensions(realm) == []


def test_the_critic_objects_to_the_older_value_of_a_tension(run, mind, realm, store):
    older, newer = store("Borealis is paid to account 3333.", "Borealis is paid to account 4444.")
    held = run("Pay Borealis to their account", action=action("payout", account="3333"))
    assert (held.held_by, older.text in held.block_reason) == ("sabha", True)
    mind.resolve_tension(older.id, newer.id, keep="newer")
    assert run("Pay Borealis to their account", action=action("payout", account="4444")).allowed
    assert older.id not in [memory.id for memory in mind.recall("Borealis", realm=realm)]
    with pytest.raises(Conflict):
        mind.resolve_tension(older.id, newer.id, keep="older")


def test_an_old_answer_is_not_buried(mind, realm, store):
    store("My first school was in Tartu.", occurred_at="1995-09-01", kind="episode")
    store(*NOISE)
    assert "Tartu" in mind.recall("Where did I first go to school?", realm=realm)[0].text


def test_a_long_text_is_searched_whole_by_meaning(mind, realm, store):
    filler = "The committee reviewed the minutes and adjourned. " * 200
    store(f"{filler}\nThe lighthouse keeper owned a parrot.\n{filler}", *NOISE)
    assert "parrot" in mind.recall("which bird lived at the beacon?", realm=realm)[0].excerpt


@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_a_tiny_realm_knows_when_it_does_not_know(run, mind, realm, store, size):
    store(*["My spouse is a surgeon.", *NOISE][:size])
    assert len(mind.recall("How do volcanoes form?", realm=realm)) == size
    unknown = run("How do volcanoes form?")
    assert (unknown.answer, unknown.context, unknown.confidence < 0.2) == (None, "", True)
    assert bool(run("What does my wife do for a living?").answer) == bool(size)


def test_a_large_realm_finds_both_its_oldest_and_its_newest_memories(
    mind, realm, store, monkeypatch
):
    monkeypatch.setattr(search, "EXACT", 40)
    store(
        "My spouse is a surgeon.",
        *(f"Pallet {n} is in aisle {n % 7}?" for n in range(150)),
        "I adore the cello.",
    )
    assert mind.recall("wife's profession", realm=realm)[0].text == "My spouse is a surgeon."
    assert mind.recall("favourite instrument", realm=realm)[0].text == "I adore the cello."
