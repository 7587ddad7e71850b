import pytest

from antahkarana import Antahkarana
from tests.support import POLICY, connect


@pytest.fixture
def mind(spare):
    """On a database of its own, since a cycle visits every realm."""
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        yield mind


@pytest.fixture
def own_sql(spare_database):
    with connect(spare_database) as connection:
        yield connection.execute
