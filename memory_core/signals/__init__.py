"""The five signals, entity state, and `Knowledge`, which folds a user's readings into them and into the graph.

Nothing here is stored. Fold the same readings again, and the same facts, rules and firings come out, under the same
ids; so deleting a turn needs no chase through what was derived from it.
"""
