from memory_core.graph.extraction.download import MODEL
from memory_core.graph.extraction.parser import load_parser


def test_words_are_given_their_lemmas_and_none_is_kept():
    parser = load_parser(MODEL)
    [sentence] = parser.parse(["My children studied zorblaxes"])
    assert [word.lemma for word in sentence][:3] == ["my", "child", "study"]
    assert "zorblaxes" not in parser._nlp.vocab.strings
    assert not parser._lemmatizer.cache
