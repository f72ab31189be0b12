"""The comparison of `tables` on whole large tables, with one split each."""

from benchmarks import raw_tables, tables
from benchmarks.measure import save


def main():
    tables.compile_first()
    save(
        "large_tables",
        (row for name in raw_tables.LARGE for row in tables.measure(name, 0, None)),
    )
