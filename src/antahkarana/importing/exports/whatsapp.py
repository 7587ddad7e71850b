"""A WhatsApp chat, whose layout follows the phone's system and language.

iOS writes `[20.06.19, 15:58:53] Ann: Hello`, and Android `6/20/19, 3:58 PM - Ann: Hello`.
"""

import re
from collections.abc import Iterable, Iterator

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.records import episode
from antahkarana.importing.exports.whatsapp_media import names_attachment
from antahkarana.importing.rows import Row, Skip, normalize
from antahkarana.importing.sources import ExportReader, Source

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_PERIOD = r"[^\W\d][^\d\[\]:\n-]{0,14}?"
_STAMP = re.compile(
    r"\s*(?P<bracket>\[)?(?P<a>\d{1,4})(?P<mark>[./-])\s?(?P<b>\d{1,2})(?P=mark)\s?(?P<c>\d{1,4})"
    rf"\.?[,،]?\s(?:(?P<before>{_PERIOD})\s?)?"
    r"(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?:\s?(?P<after>{_PERIOD}))?(?(bracket)\]|(?:\s[-–]|(?<=\d\d:\d\d:\d\d):|(?<=[AP]M):))\s"
)
_MORNING = {
    *map(
        normalize,
        (
            "am",
            "vorm",
            "fm",
            "öö",
            "上午",
            "凌晨",
            "清晨",
            "早上",
            "午前",
            "오전",
            "ص",
            "π.μ.",
            "da manhã",
            "da madrugada",
            "morgens",
            "in the morning",
        ),
    )
}
_EVENING = {
    *map(
        normalize,
        (
            "pm",
            "nachm",
            "em",
            "ös",
            "下午",
            "中午",
            "傍晚",
            "晚上",
            "午後",
            "오후",
            "م",
            "μ.μ.",
            "da tarde",
            "da noite",
            "abends",
            "in the evening",
        ),
    )
}
_NO_PERIOD = {"", "a", "as", "um", "kl", "klo", "uhr", "h"}
"""Words such as "at" and "o'clock", beside a 24-hour time."""
_LOG_LEVELS = ("DEBUG", "INFO", "WARN", "WARNING", "ERROR")

_TRAILER = re.compile(r"\u200e(?:<[^<>]+>|\w+ omitted)$|<This message was edited>$")
_DELETED = re.compile(r"(?:This message was deleted|You deleted this message)\.?")
_NOTICE = re.compile(
    r"Messages and calls are end-to-end encrypted\. .*|null|Missed (?:group )?(?:voice|video) call"
)


def _stamp(line: str) -> re.Match[str] | None:
    return _STAMP.match(_DIRECTION_MARKS.sub("", line))


def _recognizes(source: Source, head: str) -> bool:
    stamps = [_stamp(line) for line in head.split("\n")[:200] if line.strip()]
    rests = [stamp.string[stamp.end() :] for stamp in stamps if stamp]
    spoken = [rest.partition(": ")[0] for rest in rests if ": " in rest]
    speakers = set(spoken)
    # Notes with times have a colon here and there. A chat has speakers, or WhatsApp's own notice.
    converses = 2 * len(spoken) >= len(rests) or len(speakers) < len(spoken) or "end-to-end" in head
    has_zone = any(stamp and stamp["after"] in ("UTC", "GMT", "Z") for stamp in stamps)
    is_chat = bool(speakers) and converses and not has_zone and speakers.isdisjoint(_LOG_LEVELS)
    return is_chat and (stamps[0] is not None or 2 * len(rests) > len(stamps))


def _read(source: Source) -> Iterator[Row]:
    session = ""
    for number, stamp, lines in _messages(source.lines()):
        if stamp is None:
            yield Row(number, problem="it comes before the chat's first message, and has no time")
            continue
        time = _time(stamp, number)
        speaker, colon, _ = f"{stamp.string[stamp.end() :].rstrip()} ".partition(": ")
        # A system line has a colon only inside the quotes around a group's name.
        if not colon or sum(map(speaker.count, '"“”„«»')) % 2:
            yield Row(number, skip=Skip.SYSTEM)
            continue
        text = _text(lines, stamp, speaker)
        if isinstance(text, Skip):
            yield Row(number, skip=text)
            continue
        speaker = " ".join(speaker.removeprefix("~").split())  # ~ marks one who is not a contact
        session = session or f"whatsapp-{digest([time, speaker, text]).hex()[:10]}"
        fields = episode(text, speaker, time, session)
        yield Row(number, fields, may_repeat=True, any_session=True)


def _messages(lines: Iterable[str]) -> Iterator[tuple[int, re.Match[str] | None, list[str]]]:
    """Group lines into messages. A stamp in another style is part of a pasted message."""
    start = 0
    stamp = None
    message: list[str] = []
    for number, line in enumerate(lines, 1):
        found = _stamp(line)
        if found and (not stamp or found["bracket"] == stamp["bracket"]):
            if message:
                yield start, stamp, message
            stamp = found
            message = []
        if message or line.strip():
            start = start if message else number
            message.append(line.rstrip())
    if message:
        yield start, stamp, message


def _time(stamp: re.Match[str], line: int) -> str:
    """The time on a 24-hour clock. The order of day and month is settled from the whole file."""
    hour = int(stamp["hour"])
    spelled = stamp["after"] or stamp["before"] or ""
    period = normalize(spelled)
    if period in _MORNING or period in _EVENING:
        hour = hour % 12 + 12 * (period in _EVENING)
    elif period not in _NO_PERIOD:
        raise InvalidInput(
            f"Line {line} of the WhatsApp chat has {spelled!r} beside its time, which may mean "
            "morning or afternoon. Set the phone to a 24-hour clock, and export the chat again."
        )
    a, b, c = (f"{int(stamp[part]):02}" for part in "abc")
    date = f"{a}-{b}-{c}" if len(a) == 4 else stamp["mark"].join((a, b, c))
    return f"{date} {hour:02}:{int(stamp['minute']):02}:{int(stamp['second'] or 0):02}"


def _text(lines: list[str], stamp: re.Match[str], speaker: str) -> str | Skip:
    # The stamp was matched without direction marks, but iOS starts its own words with one.
    first = lines[0].split(":", f"{stamp[0]}{speaker}:".count(":"))[-1].lstrip(" ")
    plain = _DIRECTION_MARKS.sub("", first)
    if _DELETED.fullmatch(plain):
        return Skip.DELETED
    is_attachment = names_attachment(plain, ios=bool(stamp["bracket"]), marked="\u200e<" in first)
    if not is_attachment and (
        _NOTICE.fullmatch(plain) or (stamp["bracket"] and first[:1] == "\u200e")
    ):
        # iOS also starts the line of an attachment with the mark.
        return Skip.MEDIA if lines[0].startswith("\u200e") else Skip.SYSTEM
    text = "\n".join(lines[1:] if is_attachment else [first, *lines[1:]]).strip()
    text = _DIRECTION_MARKS.sub("", _TRAILER.sub("", text)).strip()
    return text or (Skip.MEDIA if is_attachment else Skip.NO_TEXT)


READER = ExportReader(Format.WHATSAPP, _read, _recognizes)
