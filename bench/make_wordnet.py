"""Make featurealg/data/wordnet.npz from WordNet 3.0's text files: its words, relations and counts, without glosses."""

import argparse
from pathlib import Path

import numpy as np

from featurealg.english.wordnet import PACKAGED
from featurealg.english.wordnet_files import locate, read_arrays


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path, help="the folder with data.noun, as Debian's wordnet-base installs it")
    np.savez_compressed(PACKAGED, **read_arrays(locate(arguments.parse_args().folder)))
    print(f"{PACKAGED}: {PACKAGED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
