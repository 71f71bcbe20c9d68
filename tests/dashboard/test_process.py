import pytest

from periolens_dashboard import process

resource = pytest.importorskip("resource")


def test_there_are_open_files_for_a_class_where_the_system_starts_with_few(monkeypatch):
    monkeypatch.setattr(process, "_glibc", None)
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, most))
    process.prepare_process()
    raised, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    assert raised == min(8192, most)
