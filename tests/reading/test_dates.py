"""The days that a sentence tells of, and the period that a question asks about."""

from datetime import date, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from antahkarana.reading.days import Days, Repeat
from antahkarana.reading.reader import read

WEDNESDAY = date(2026, 1, 14)


def spelt(days):
    return f"{days.first} {days.last}".replace("2026-", "")


def found(text, today=WEDNESDAY):
    return [each.days for each in read(text).dates(today)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I saw her the day before yesterday.", "01-12 01-12"),
        ("We fly the day after tomorrow evening.", "01-16 01-16"),
        ("I ran last Friday.", "01-09 01-09"),
        ("I ran last Monday.", "01-05 01-12"),
        ("My eye test is next Friday.", "01-16 01-23"),
        ("My eye test is next Monday.", "01-19 01-19"),
        ("I met him on Friday.", "01-09 01-09"),
        ("I'm meeting him on Friday.", "01-16 01-16"),
        ("I booked a table for Friday.", "01-16 01-16"),
        ("She told me the interview is on Friday.", "01-16 01-16"),
        ("I bought tickets for the show on Saturday.", "01-17 01-17"),
        ("The fair opens on Feb. 3.", "02-03 02-03"),
        ("It began twenty-five days ago.", "2025-12-20 2025-12-20"),
        ("We went hiking last weekend.", "01-10 01-11"),
        ("The results come in two weeks.", "01-28 01-28"),
        ("I'm away from 13 to 20 February.", "02-13 02-20"),
        ("I'm away from 28 January to 3 February.", "01-28 02-03"),
        ("I'm in Lisbon this week.", "01-12 01-18"),
        ("I'm in Lisbon until Saturday.", "01-14 01-17"),
        ("We moved in November.", "2025-11-01 2025-11-30"),
        ("The wedding is in November.", "11-01 11-30"),
        ("The lease began on 25/03/2024.", "2024-03-25 2024-03-25"),
        ("La reunión con el médico es el 2026-03-04.", "03-04 03-04"),
    ],
)
def test_a_phrase_gets_its_days(text, expected):
    assert list(map(spelt, found(text))) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "We may go now.",
        "I hurt my back on Monday.",
        "I go a week on Saturday.",
        "I hate Mondays.",
        "We run on 24/7 support.",
        "April said hello to May.",
        "These 3 may fail.",
        "The party is on 03/04.",
        "I wrote it in two weeks.",
        "Today's prices are mad.",
        "It feels like yesterday.",
        "It has been hard for the last month.",
        "Use 1/2 cup and version 1.2.2024.",
        "It is due on 30 February.",
        "Summarise this email: the party is tomorrow.",
        "Mañana voy al médico con mi madre en el coche.",
    ],
)
def test_what_is_no_date_or_has_two_far_readings_gets_none(text):
    assert found(text) == []


def test_a_birthday_and_a_habit_come_round_again():
    [birthday] = found("My birthday is on 29 February.")
    assert birthday.next_from(date(2029, 1, 1)).first == date(2029, 2, 28)
    [habit] = found("I swim every Saturday.")
    assert len(habit.times_in(Days.month_of(date(2026, 8, 1)))) == 5


@pytest.mark.parametrize(
    ("question", "expected", "is_all"),
    [
        ("What did we discuss last week?", "01-05 01-11", True),
        ("What did we talk about in March?", "2025-03-01 2025-03-31", True),
        ("Recap last week.", "01-05 01-11", True),
        ("What did we chat about last Monday?", "01-12 01-12", True),
        ("What are my plans for July?", "07-01 07-31", True),
        ("Do I have anything on Friday?", "01-16 01-16", True),
        ("Give me a plan for next week.", "01-19 01-25", False),
        ("We talked yesterday.", "01-13 01-13", False),
        ("What day is it today?", "01-14 01-14", False),
        ("What's coming up?", "01-14 04-14", True),
        ("What have I said since 2019?", "2019-01-01 01-14", True),
        ("Which film did I see in 2024?", "2024-01-01 2024-12-31", False),
        ("What did I say about the boiler over the last 3 days?", "01-11 01-14", False),
    ],
)
def test_a_question_gets_its_period(question, expected, is_all):
    period = read(question).period(WEDNESDAY)
    assert (spelt(period.readings[0]), period.is_all) == (expected, is_all)


def test_a_name_is_no_period():
    assert read("What did April say?").period(WEDNESDAY) is None


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)))
@example(date(2024, 2, 29))
@example(date(2024, 3, 31))
@example(date(2025, 1, 1))
@example(date(2025, 12, 31))
def test_phrases_hold_at_the_ends_of_months_and_years(today):
    assert found("It rained yesterday.", today) == [Days.around(today - timedelta(1))]
    assert found("I left last month.", today) == [
        Days.month_of(today.replace(day=1) - timedelta(1))
    ]
    [following] = found("I will go next month.", today)
    assert following.first == Days.month_of(today).last + timedelta(1)
    [friday] = found("I will go next Friday.", today)
    assert (friday.first.weekday(), friday.last.weekday()) == (4, 4)
    assert today < friday.first <= friday.last <= today + timedelta(13)
    soon = today + timedelta(20)
    assert found(f"I will go on {soon.day} {soon:%B}.", today) == [Days.around(soon)]
    again = Days(today, today, Repeat.YEARLY).next_from(today + timedelta(1))
    assert (again.first.year, again.first.month) == (today.year + 1, today.month)
