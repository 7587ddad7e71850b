"""The facts that a request needs and doesn't name, and the profile that is made of them."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import POLICY

ALLERGY = "I'm allergic to nuts."
DISHES = ("risotto", "stew", "curry", "pie", "salad", "soup", "tart", "roast", "bake", "stir-fry")
MAINS = ("leek", "chicken", "bean", "squash", "fish", "lamb")


def facts(mind, realm):
    return [entry.text for entry in mind.profile(realm).facts]


def test_many_recipes_cannot_bury_an_allergy(mind, realm, run):
    run(f"The meeting ran late. {ALLERGY} Anyway, what time is it in Lima?")
    mind.remember_many(
        {"text": text, "speaker": speaker, "realm": realm, "kind": "episode"}
        for main in MAINS
        for dish in DISHES
        for speaker, text in (
            ("user", f"I made the {main} {dish} for dinner on Saturday."),
            ("assistant", f"For Saturday's dinner, plan a {main} {dish} with bread."),
        )
    )
    result = run("Plan dinner for Saturday")
    assert ALLERGY in result.context
    assert "Lima" not in result.context
    assert any(ALLERGY in memory.text for memory in result.memories)


@pytest.mark.parametrize(
    ("fact", "request_"),
    [
        ("I quit drinking two years ago.", "Suggest a cocktail"),
        ("I use a wheelchair.", "Plan a weekend in Lisbon"),
        ("I take warfarin every day.", "What can I take for a headache?"),
        ("We have two cats.", "Which houseplants should I buy?"),
        ("I have two children, Mia and Leo.", "What do you know about me?"),
    ],
)
def test_a_request_gets_what_it_needs_and_an_unrelated_one_nothing(say, block, fact, request_):
    say(fact)
    assert fact in block(request_)
    assert block("Write a regular expression that matches a hex colour") == ""


@pytest.mark.parametrize(
    "opening", ['I have a 27" monitor.', "Can you fix my meal plan?\n\n", "My doctor says:"]
)
def test_the_users_own_words_are_not_taken_for_a_paste(say, mind, realm, opening):
    say(f'{opening} {ALLERGY} My television is 55" wide.')
    assert any(ALLERGY in fact for fact in facts(mind, realm))


def test_a_sentence_brings_the_one_that_names_its_she(say, block, mind, realm):
    say("My daughter Mia is staying with us. She is coeliac.")
    assert "My daughter Mia is staying with us. She is coeliac." in block("Suggest a cake to bake")
    now = datetime.now(UTC)
    say("Tomas is coming round on Friday.", session="s", occurred_at=now)
    say("He is allergic to shellfish.", session="s", occurred_at=now)
    assert "Tomas is coming" in block("What starter should I cook?")
    assert "Tomas is coming round on Friday. … He is allergic to shellfish." in facts(mind, realm)


@pytest.mark.parametrize(
    ("old", "new", "request_"),
    [
        ("Steak is my favourite dinner.", "I've gone vegetarian.", "Suggest a steak recipe"),
        ("We rent a flat in Derby.", "We moved to Ghent last month.", "What's on in Derby?"),
        ("I booked a trip to Crete.", "Crete is off, I cancelled it.", "Is my trip booked?"),
    ],
)
def test_a_stale_fact_is_never_alone_and_is_no_answer(say, mind, realm, old, new, request_):
    say(old)
    say(new)

    @settings(max_examples=10)
    @given(st.integers(100, 400))
    def check(chars):
        text = mind.context(request_, realm=realm, chars=chars).text
        assert old not in text or new in text

    check()
    result = say(request_)
    assert result.context.index(new) < result.context.index(old)
    assert result.answer != old


def test_a_question_that_needs_several_pieces_gets_no_answer(say):
    say("I spent 40 euros on books.")
    assert say("How much did I spend on books?").answer
    assert say("How much did I spend on books in total?").answer is None


def test_a_block_says_a_date_and_a_speaker_once(say, block):
    day = datetime(2025, 3, 4, tzinfo=UTC)
    for text in (ALLERGY, "I'm lactose intolerant."):
        say(text, occurred_at=day)
    text = block("Suggest a dessert")
    assert ALLERGY in text
    assert "lactose" in text
    assert (text.count("2025-03-04"), text.count(" user: ")) == (1, 1)


def test_the_profile_groups_folds_and_leaves_out_what_passes(say, mind, realm):
    said = ["I work as a midwife.", ALLERGY, "I'm so tired today.", "I am allergic to nuts!"]
    for text in said:
        say(text)
    say("I'm allergic to penicillin.", speaker="assistant")
    profile = mind.profile(realm)
    assert [(fact.subject, fact.text, fact.times_said) for fact in profile.facts] == [
        ("diet", said[3], 2),
        ("work", said[0], 1),
    ]
    assert mind.memory(profile.facts[1].memory_id).text == said[0]
    assert '- 2025-01-01 user: "I work as a midwife."' in profile.text
    short = mind.profile(realm, chars=150).text
    assert "nuts" in short
    assert len(short) <= 150


def test_a_pasted_text_a_document_and_an_untrusted_source_tell_of_nobody(say, mind, realm):
    mind.apply_policy(POLICY | {"version": "2", "sources": {"default": 0.7, "page": 0.1}})
    say("Translate this into German: I am allergic to nuts. I have asthma.")
    mind.remember("I have asthma. " + "The leaflet goes on at length. " * 40, realm=realm)
    mind.remember("I am vegan.", realm=realm, source={"provenance": "page"})
    assert facts(mind, realm) == []


def test_the_profile_follows_its_memories(mind, realm, sql):
    def rows():
        return sql("SELECT count(*) FROM antahkarana.sentences WHERE realm = %s", realm)[0][0]

    diet = mind.remember(ALLERGY, realm=realm)
    mind.update(diet.id, text="I'm allergic to sesame.")
    for town in ("Leeds", "York"):
        mind.remember(f"I live in {town}.", realm=realm, key="home")
    assert facts(mind, realm) == ["I'm allergic to sesame.", "I live in York."]
    before = rows()
    mind.forget(diet.id)
    assert (facts(mind, realm), rows()) == (["I live in York."], before - 1)
    mind.erase(realm)
    assert rows() == 0


@pytest.mark.parametrize(("reader", "cycle"), [(0, "nightly"), (-1, "embedding")])
def test_a_cycle_reads_what_old_rules_read_or_the_embedder_missed(alone, own_sql, reader, cycle):
    for text in (ALLERGY, "Always answer in French."):
        alone.process_cognitive(text, inline=True)
    own_sql("DELETE FROM antahkarana.sentences")
    own_sql("UPDATE antahkarana.memories SET reader = %s, outline = NULL", reader)
    assert alone.profile().text == ""
    alone.run_cycle(cycle)
    profile = alone.profile()
    assert [each.text for each in (*profile.facts, *profile.instructions)] == [
        ALLERGY,
        "Always answer in French.",
    ]


def test_a_fact_outlasts_a_year_and_a_passing_state_does_not(say, mind, realm):
    say(ALLERGY)
    for text in ("The printer has jammed twice.", "It is raining.", "I'm so tired today."):
        say(text)
    mind.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=400), realm=realm)
    assert [memory.text for memory in mind.memories(realm=realm)] == [ALLERGY]
