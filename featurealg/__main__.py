"""`python -m featurealg` is the `featurealg` command."""

from featurealg.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
