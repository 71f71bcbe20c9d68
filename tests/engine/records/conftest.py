import pytest

from periolens.records.database import open_records


@pytest.fixture
def records(each_database):
    opened = open_records()
    yield opened
    opened.dispose()
