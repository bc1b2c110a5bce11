"""Everything that writes: observing turns, notes and edits, feedback, and deletion."""
