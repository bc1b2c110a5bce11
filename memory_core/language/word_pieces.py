"""A text's token ids for a BERT model, with those of common words kept at hand."""

import re

from memory_core.language.text_caches import text_cache

RECENT_WORDS = 20_000

_WORD_OR_MARK = re.compile(r"[a-z0-9]+|[^ ]")


class WordPieces:
    """BERT cuts a text at spaces and punctuation, and spells each part out by itself, so a word's ids never change."""

    def __init__(self, tokenizer_file: str, limit: int) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = tokenizer = Tokenizer.from_file(tokenizer_file)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a "[SEP]" that a user types is text
        self._first, self._last = tokenizer.encode("").ids
        self._room = limit - 2
        self._of_word = text_cache(RECENT_WORDS)(self._spell_out)

    def ids(self, text: str) -> list[int]:
        if text.isascii() and text.isprintable():
            pieces = [piece for word in _WORD_OR_MARK.findall(text.lower()) for piece in self._of_word(word)]
        else:
            pieces = self._spell_out(text)
        return [self._first, *pieces[: self._room], self._last]

    def _spell_out(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
