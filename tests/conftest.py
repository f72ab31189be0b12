import pytest


@pytest.fixture
def small_limits(monkeypatch):
    """The size limits at about a twentieth, so that small data take the large paths."""
    from mlm_nbdev.core import limits

    lowered = {
        "SAMPLE_ROWS": 1000,
        "ALL_REFERENCES": 500,
        "PAPERS_REFERENCES": 500,
        "OVERALL_REFERENCES": 100,
        "CELL_POINTS": 100,
        "LARGE_BLOCK_POINTS": 288,
        "LOCAL_ROWS": 2500,
        "AUTOMATIC_REFERENCES": (200, 400),
        "AUTOMATIC_OPERATIONS": 1.6e8,
        "OTHER_METRIC_REFERENCES": 200,
        "VALIDATION_POINTS": 400,
        "CLASS_VALIDATION_POINTS": 300,
        "NEIGHBORHOOD_POINTS": 700,
        "GROUP_POINTS": 10,
        "CHECK_POINTS": 200,
        "PILOT_POINTS": 200,
        "FORWARD_CANDIDATES": 300,
        "LEARNING_POINTS": 200,
    }
    for name, value in lowered.items():
        monkeypatch.setattr(limits, name, value)
