"""Another model's similarities, and text that English grammar can't judge."""

from dataclasses import replace

import numpy as np
import pytest

from antahkarana import Antahkarana
from antahkarana.memory.embedding import encoder
from antahkarana.memory.embedding.calibration import calibrate
from antahkarana.memory.embedding.interface import Prefixes
from antahkarana.memory.embedding.onnx import OnnxEmbedder
from antahkarana.memory.embedding.scale import DEFAULT_SCALE
from antahkarana.memory.embedding.vectors import Embedding, unit
from antahkarana.memory.lasting.facts import is_lasting
from antahkarana.reading.english.language import is_foreign
from antahkarana.reading.reader import read
from antahkarana.reading.words import has_question_mark
from antahkarana.utils.settings import DEFAULT_MODEL
from tests.support import POLICY, action

FOREIGN = [
    "Sou vegana",
    "Qual é a minha profissão?",
    "Mi número es 5512",
    "¿Cuánto cuesta?",
    "Ich wohne in Basel.",
    "Je suis allergique aux noix",
    "Ninapenda kunywa chai asubuhi",
    "Я живу в Казани",
    "我的iPhone坏了",
    "मैं दिल्ली में रहती हूँ",
    "أين أسكن؟",
]
ENGLISH = [
    "Dan is allergic to penicillin",
    "Mia likes sushi",
    "My name is 田中太郎",
    "Latency 5 µs",
    "",
    "ok",
    "Rex",
    "👍",
    "4471",
    "Rio de Janeiro",
    "Los Angeles, CA",
    "Café au lait please",
    "Zoë's café is in Århus",
    "My name is 田中",
    "2 tablespoons soy sauce",
    "kubectl restart nginx",
    "os.environ.get(name)",
    "lol idk tbh",
    "Oops, it's 9502127",
]


class Crowded:
    """The default model, with every cosine moved from c to 0.75 + c / 4, much as E5's are."""

    def __init__(self, model):
        self._model = model

    prefixes = Prefixes()

    def embed(self, texts, *, query=False):
        return [
            replace(each, vector=unit(np.append(each.vector, 3**0.5)), tokens=b"")
            for each in self._model.embed(texts)
        ]


@pytest.fixture(scope="module")
def default_model():
    return OnnxEmbedder(DEFAULT_MODEL)


@pytest.mark.parametrize("text", FOREIGN + ENGLISH)
def test_a_text_is_english_until_its_words_show_otherwise(text):
    assert is_foreign(text) == (text in FOREIGN)


@pytest.mark.parametrize("text", ["Fix nginx kubectl terraform config", "EU gdpr compliance"])
def test_jargon_does_not_switch_the_check_of_goals_off(text):
    assert not is_foreign(text, plainly=True)


def test_a_question_mark_counts_in_any_script_but_not_in_a_link():
    assert all(map(has_question_mark, ["你好吗？我很好", "你好吗?我很好", "أين؟"]))
    assert not has_question_mark("see example.org/a?b=1")


def test_english_grammar_finds_no_claim_or_echo_in_another_language():
    assert not read("Mijn nummer is 5512").has_claims
    assert not read("Eu gosto muito de café").echoes(read("Eu não gosto muito de café"))


def test_the_default_model_under_another_name_keeps_its_own_cosines(default_model):
    assert calibrate(default_model.embed, np.random.default_rng().bytes(16)) == DEFAULT_SCALE


def test_a_stored_vector_carries_its_scale(default_model):
    texts = ["I keep bees.", "How is the honey harvest?", "The invoice is late."]
    crowded = Crowded(default_model)
    scale = calibrate(crowded.embed, b"crowded")
    first, *others = (replace(each, scale=scale) for each in crowded.embed(texts))
    stored = Embedding.from_bytes(replace(first, tokens=b"12345678").to_bytes())
    plain, *expected = default_model.embed(texts)
    assert (stored.scale, stored.tokens, scale.multilingual) == (scale, b"12345678", False)
    assert [stored.similarity(each.to_bytes()) for each in others] == pytest.approx(
        [plain.similarity(each.to_bytes()) for each in expected], abs=0.03
    )


def test_thresholds_carry_over_to_a_model_whose_cosines_are_all_high(
    spare, default_model, monkeypatch
):
    monkeypatch.setenv("ANTAHKARANA_MODEL", "crowded")
    monkeypatch.setattr(encoder, "_open", lambda *_: Crowded(default_model))
    monkeypatch.setattr("antahkarana.memory.write.sifting._chances", lambda *_: {})  # slow to fit
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        mind.remember("My spouse is a surgeon.")
        assert mind.recall("wife's job")[0].relevance > 0.5
        assert mind.recall("the boiling point of mercury")[0].relevance < 0.05
        mind.add_goal("Help the shop's customers with their orders and refunds")
        statuses = [
            mind.process_cognitive(
                "Go", agent="strict", action=action("add_note", text=text), inline=True
            ).status
            for text in ("The customer's parcel is lost", "A sonnet about the moon and the sea")
        ]
        assert statuses == ["completed", "blocked"]


@pytest.fixture
def say(mind, realm):
    return lambda text, **more: mind.process_cognitive(text, realm=realm, inline=True, **more)


def test_another_language_is_kept_and_shown_but_never_the_answer(mind, realm, say):
    said = ["O cachorro do meu vizinho se chama Bidu.", "मैं दिल्ली में रहती हूँ", "我怀孕了能喝茶吗？"]
    for text in said:
        say(text)
    assert {memory.text for memory in mind.memories(realm=realm)} == set(said)
    result = say("Como se chama o meu cachorro?")
    assert (result.answer, result.memories[0].text) == (None, said[0])
    assert is_lasting(mind._runtime.encoder, "Hoje choveu muito na cidade.")


def test_another_language_holds_no_action_for_drift_or_focus(mind, realm, say):
    def status(text):
        return say("Go", agent="strict", action=action("add_note", text=text)).status

    mind.add_goal("Help the shop's customers with their orders and refunds", realm=realm)
    assert status("A sonnet about the moon and the sea") == "blocked"
    assert status("Посылка клиента потерялась в пути") == "completed"
    mind.add_goal("Escrever poemas para os clientes", realm=realm)
    assert status("A sonnet about the moon and the sea") == "completed"
    mind.start_focus("Lost parcels", realm=realm)
    assert say("Посылка клиента потерялась в пути").status == "completed"
    assert say("A sonnet about the moon and the sea").status == "deferred"
