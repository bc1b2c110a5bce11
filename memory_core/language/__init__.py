"""What we do to text: embedding, terms, passages, dates and redaction."""
