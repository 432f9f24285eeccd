# US dollars for a million tokens. These are estimates, not a price list: check them against your own contract.
# To change them, copy this file to prices.yaml in the data folder, or name a file in MUSTER_PRICES.
# A model takes the entry with the longest name that its id starts with.
claude-haiku: { input: 1, output: 5, cache_read: 0.1, cache_write: 1.25 }
claude-sonnet: { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75 }
claude-opus: { input: 5, output: 25, cache_read: 0.5, cache_write: 6.25 }
