"""Run every micro-benchmark, each in a process of its own so that none inherits another's memory or caches."""

import subprocess
import sys
from pathlib import Path

from bench.common import corpus_space, parser


def main(data: Path) -> None:
    corpus_space(data)
    failed = []
    for path in sorted(Path(__file__).parent.glob("*_speed.py")):
        print(f"\n== {path.stem} ==", flush=True)
        if subprocess.run([sys.executable, "-m", f"bench.{path.stem}", data], check=False).returncode:
            failed.append(path.stem)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
