import pytest

from antahkarana.memory.embedding.encoder import Encoder

RETURNS = """# Returns

## Electronics

Electronics can be returned within 30 days of delivery.

## Furniture

Furniture such as sofas and tables can be returned within 14 days of delivery.

## How to return

To start a return:

1. Sign in to your account.
2. Print the label.
3. Take the parcel to a post office.

## Packing

### Not OK

- Wrapping the parcel in a bin bag
- Leaving batteries inside
"""
CARE = """# Care

## Sofas

Brush a sofa's cushions once a week, and keep them out of the sun.

## Lamps

Dust a lamp's shade with a dry cloth.
"""


@pytest.fixture
def shop(mind, realm):
    """A realm with two help pages."""
    name = f"{realm}:shop"
    mind.documents.put("returns", RETURNS, realm=name, url="https://shop.example/returns")
    mind.documents.put("care", CARE, realm=name)
    return name


@pytest.fixture
def embedded(monkeypatch):
    """The texts that this process sends to be embedded."""
    texts = []
    embed = Encoder.embed
    monkeypatch.setattr(
        Encoder,
        "embed",
        lambda self, given, **more: texts.extend(given) or embed(self, given, **more),
    )
    return texts
