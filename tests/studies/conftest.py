from tests.reports.conftest import real, recorded

__all__ = ["real", "recorded"]
