"""Limits on input. They are set so that whatever passes can be stored and published."""

MAX_CUBE = 3**10
MAX_SLOTS = 15
"""The most that fit in `MAX_CUBE`, when all are free."""
MAX_VERB = 120
"""In characters, each of up to four bytes; an LMDB key holds 511."""
MAX_WORD = 200
"""In characters. Twenty of the longest constructions still fit in a Kafka message."""
MAX_CLAUSE_BYTES = 2 * MAX_SLOTS * (4 * MAX_WORD + 3) + 32
MAX_COUNT = 10**9
MAX_TEXT = 100_000
MAX_SENTENCE_WORDS = 5_000
MAX_EXTRACTED_BYTES = 2**20
"""What one sentence or pair may give. Many verbs that share long slots far outweigh their text."""
MAX_ALIGNED_WORDS, MAX_LINKS = 1_000, 5_000
MAX_SOURCE = 1_000
MAX_METADATA = 100_000
"""The characters of one document's metadata."""
MAX_CORRECTIONS = 100_000
MAX_MESSAGE_BYTES = 4 * 2**20
"""Also the limit on one record in a file."""
MAX_MESSAGE_RECORDS = 100_000
MAX_VERTICES = 20_000_000
"""The default for one verb: about 10 million ordinary clauses, in 1.5 GB."""


class TooLargeError(Exception):
    """One verb's state has outgrown its limit."""
