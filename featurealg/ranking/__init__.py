"""The old home of `learning` and `entailer`. Imports and pickles that name it keep working."""
