"""The one home of English: word lists, word forms, WordNet and the parser."""
