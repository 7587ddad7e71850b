"""A secret is masked where it stands, and nothing else is."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana.reading.masking.chat import storable_chat
from antahkarana.reading.masking.secrets import MASKS, mask_secrets

DRAW = random.Random(22)
LETTERS = string.ascii_letters + string.digits


def digits(count):
    return "".join(DRAW.choices(string.digits, k=count))


def token(count, alphabet=LETTERS):
    return "".join(DRAW.choices(alphabet, k=count))


def with_check_digit(body):
    doubled = (int(digit) * (2 - n % 2) for n, digit in enumerate(reversed(body)))
    return body + str(-sum(value // 10 + value % 10 for value in doubled) % 10)


def in_fours(text, gap=" "):
    return gap.join(text[n : n + 4] for n in range(0, len(text), 4))


def iban():
    country, length = DRAW.choice([("DE", 18), ("AT", 16), ("ES", 20), ("FR", 23), ("BE", 12)])
    number = DRAW.choice([country + digits(length + 2), f"GB{digits(2)}NWBK{digits(14)}"])
    return DRAW.choice([str, in_fours, lambda text: in_fours(text).lower()])(number)


def phone():
    return DRAW.choice(
        [
            f"+49 {digits(3)} {digits(8)}",
            f"+49{digits(11)}",
            f"+44 {digits(4)} {digits(6)}",
            f"0049 {digits(4)} {digits(4)} {digits(3)}",
            f"49{digits(11)}",
            f"({digits(3)}) {digits(3)}-{digits(4)}",
        ]
    )


ORDINARY = {
    "IBAN": iban,
    "phone": phone,
    "EAN": lambda: DRAW.choice(["4", "50", "3", "87", "5"]).ljust(2, "0") + digits(11),
    "IMEI": lambda: with_check_digit(DRAW.choice(["35", "86", "01", "99"]) + digits(12)),
    "order": lambda: DRAW.choice(
        [f"{digits(3)}-{digits(7)}-{digits(7)}", digits(DRAW.randint(8, 20)), f"ORD-{digits(16)}"]
    ),
    "link": lambda: DRAW.choice(
        [
            f"https://docs.example.com/document/d/1{token(43, LETTERS + '_-')}/edit?usp=sharing",
            f"drive.example.com/open?id={token(33)}",
            f"https://files.example.org/s/{token(40)}",
        ]
    ),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_under_one_in_a_hundred_ordinary_numbers_and_links_is_masked(kind):
    texts = [f"It is {ORDINARY[kind]()}, thanks." for _ in range(2_000)]
    assert sum(mask_secrets(text) != text for text in texts) < 20


CARDS = [
    with_check_digit(prefix + digits(length - len(prefix) - 1))
    for prefix, length in [
        ("4", 16),
        ("51", 16),
        ("2221", 16),
        ("37", 15),
        ("6011", 16),
        ("36", 14),
    ]
]


@pytest.mark.parametrize("card", [*CARDS, "4111111111111111", "378282246310005", "4222222222222"])
@pytest.mark.parametrize("gap", ["", " ", "-", "\xa0"])
@pytest.mark.parametrize(
    "sentence", ["{}", "Use {} 12/27 please.", "For order 7, my card is {}.", "CARD={}", "({})"]
)
def test_a_card_number_is_masked_however_it_is_typed(card, gap, sentence):
    assert mask_secrets(sentence.format(in_fours(card, gap))) == sentence.format("[masked card]")


KEYS = [
    f"sk-proj-{token(48)}",
    f"sk-ant-api03-{token(60)}",
    f"sk_live_{token(24)}",
    f"ghp_{token(36)}",
    f"github_pat_{token(22)}_{token(59)}",
    f"glpat-{token(20)}",
    f"xoxb-{digits(12)}-{digits(12)}-{token(24)}",
    f"hf_{token(34, string.ascii_letters)}",
    f"AKIA{token(16, string.ascii_uppercase)}",
    f"AIza{token(35)}",
    f"SG.{token(22)}.{token(43)}",
    f"eyJ{token(20)}.{token(40)}.{token(43)}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{token(64)}\n{token(20)}==\n-----END RSA PRIVATE KEY-----",
    token(40),
]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:6])
def test_a_key_is_masked_and_the_rest_is_kept(key):
    assert mask_secrets(f"Try {key} now. I keep bees.") == "Try [masked key] now. I keep bees."


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("DB_PASSWORD={} and restart", "letmein"),
        ("export PGPASSWORD='{}'", "two words"),
        ("SMTP_PASS={}", "x1"),
        ("STRIPE_SECRET_KEY={}", "abcdefgh"),
        ('{{"db_password": "{}", "user": "kim"}}', "open sesame"),
        ("password: {}", "sunshine"),
        ("My password is {}, and I'm allergic to nuts.", "hunter2"),
        ("The wifi password is {}.", "butterfly"),
        ("my password for the bank is {} ok", "Tr0ub4dor&3"),
        ("I changed my password to {} today", "Winter2026"),
        ("postgres://kim:{}@db.example/shop", "p@ss"),
        ("https://api.example/v1?api_key={}&page=2", "9f8e7d6c5b4a"),
        ("Authorization: Bearer {}", "abc123def456ghi"),
        ("My PIN is {}.", "4417"),
        ("cvv {}", "123"),
        ("DB_PASSWORD_PROD={}", "S3cret99x"),
        ("DB_PASSWORD2={}", "abc(123xyz"),
        ("DB_PASSWORD={}", "<x9!kLm2"),
        ("DB_PASSWORD={}", "ab'cd1234"),
        ("**Password:** {}", "S3cret99x"),
        ("password:\n{}", "Hunter22x"),
        ("Password - {}", "Hunter22x"),
        ("The wifi password's {}", "Hunter22"),
        ("my new password will be {}", "Hunter22x"),
        ("{} is my password", "Hunter22x"),
        ("<password>{}</password>", "S3cret99"),
        ("mysql -u root -p{}", "S3cret99"),
        ("curl -u admin:{} localhost", "S3cret99"),
        ("Order paid with {}", "4111111111111111"),
        ("Visa-{}", "4242424242424242"),
    ],
)
def test_a_named_secret_is_masked(sentence, secret):
    assert mask_secrets(sentence.format(secret)) in map(sentence.format, MASKS.values())


@pytest.mark.parametrize(
    "text",
    [
        "My secret: butter in the sauce, and I am allergic to nuts.",
        "The secret is patience.",
        "My booking token: ABC123. Set PARTITION_KEY=customer_id and max_token=100000.",
        "Use the pwd: /home/ana/project, and the index pk_customer_orders_2024_transactions.",
        "My password is wrong.",
        "My password is not working and my token is expired.",
        "The password is incorrect, it says.",
        "I forgot my password: can you reset it?",
        "password = os.environ['DB_PASSWORD']",
        "def login(password: str, max_tokens=1000000): ...",
        "DB_PASSWORD=${DB_PASSWORD}",
        "Connect pin 13 to the LED. My voucher code is Ab3X, and my locker code is 4417.",
        "See src/components/UserProfile2/SettingsPanel/NotificationList for that.",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
        "The task-force-2026-planning-document is at sk-hynix-memory-roadmap-2026.",
    ],
)
def test_an_ordinary_sentence_is_left_as_it_is(text):
    assert mask_secrets(text) == text


@given(st.lists(st.sampled_from([*KEYS, *CARDS, "password is", "A_TOKEN=", "hunter2", ",", "x"])))
def test_masking_twice_changes_nothing(parts):
    once = mask_secrets(" ".join(parts))
    assert mask_secrets(once) == once


@pytest.mark.parametrize(
    "reply",
    [
        "<think>She may be lying.</think>\nDone.",
        "She may be lying.</think>Done.",
        "Done.<think>Hm</think>",
    ],
)
def test_a_models_reasoning_is_not_what_it_said(reply):
    assert storable_chat(reply, by_assistant=True) == "Done."
    assert storable_chat(reply, by_assistant=False) == reply


def test_a_tag_that_a_reply_only_mentions_takes_nothing_with_it():
    reply = "Wrap it in a <think> tag. Your appointment is on 4 May."
    assert storable_chat(reply, by_assistant=True) == reply
