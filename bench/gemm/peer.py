"""Times PyTorch's float32 product for the Go program beside this file.

Each line of input is a JSON request, and gets one line of JSON in reply.
"""

import functools
import json
import sys
import time

import torch


@functools.cache
def factor(rows: int, cols: int, transposed: bool) -> torch.Tensor:
    """Return the matrix that the Go program's pattern function makes."""
    if transposed:
        return factor(cols, rows, False).T
    index = torch.arange(rows * cols, dtype=torch.int64)
    return ((index * index % 1009) / 1009 - 0.5).float().reshape(rows, cols)


def main() -> None:
    torch.set_num_threads(1)
    library = "MKL" if torch.backends.mkl.is_available() else "without MKL"
    print(json.dumps(f"PyTorch {torch.__version__} ({library})"), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        rows, depth, cols = request["Rows"], request["Depth"], request["Cols"]
        a = factor(rows, depth, request["Form"] == "TN")
        b = factor(depth, cols, request["Form"] == "NT")
        with torch.inference_mode():
            c = torch.zeros(rows, cols)
            add = c.addmm_
            norm = float(add(a, b).double().norm())
            start = time.perf_counter()
            for _ in range(request["Calls"]):
                add(a, b)
            seconds = time.perf_counter() - start
        print(json.dumps({"Seconds": seconds, "Norm": norm}), flush=True)


if __name__ == "__main__":
    main()
