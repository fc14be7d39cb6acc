"""Reads the CSV file named by the argument with pandas and prints a measurement."""

import json
import sys
import time
from pathlib import Path

import pandas


def process_status() -> str:
    status = Path("/proc/self/status")
    return status.read_text() if status.exists() else ""


def main() -> None:
    start = time.perf_counter()
    # The default parser is the fastest, and may miss the last bit of a number.
    frame = pandas.read_csv(sys.argv[1])
    seconds = time.perf_counter() - start
    status = process_status()
    total = float(frame.abs().to_numpy().sum())
    reader = f"pandas {pandas.__version__}"
    print(json.dumps({"Reader": reader, "Seconds": seconds, "Sum": total, "Status": status}))


if __name__ == "__main__":
    main()
