"""From a request to a block: query, candidates and features, ranking, packing, rendering."""
