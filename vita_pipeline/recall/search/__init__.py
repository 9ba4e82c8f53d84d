"""Search over everything in a home that has words: `indexing` takes them in, `finding` asks."""
