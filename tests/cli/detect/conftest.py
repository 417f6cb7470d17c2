import pytest

from projects_pbformer import detector
from tests.cli.detect.photos import DarkPixels


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    """Runs in an empty folder, with the stand-in. Holds the arguments it was opened with."""
    calls = []
    monkeypatch.setattr(
        detector, "TextDetector", lambda *given: calls.append(given) or DarkPixels(*given)
    )
    monkeypatch.chdir(tmp_path)
    return calls
