# US dollars for a million tokens, from Anthropic's pages in December 2026. Check them against your own contract.
# To change them, copy this file to prices.yaml in the data folder, or name a file in MUSTER_PRICES.
# A model takes the entry with the longest name that its id starts with. One with no entry is unpriced, and not free.
claude-haiku-4: { input: 1, output: 5, cache_read: 0.1, cache_write: 1.25 }
# For prompts of up to 100,000 tokens, which Muster's never exceed.
claude-haiku-5: { input: 0.1, output: 0.5, cache_read: 0.01, cache_write: 0.125 }
claude-sonnet-4: { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75 }
claude-sonnet-5: { input: 2, output: 10, cache_read: 0.2, cache_write: 2.5 }
claude-opus: { input: 5, output: 25, cache_read: 0.5, cache_write: 6.25 }
claude-opus-5-5: { input: 4, output: 20, cache_read: 0.2, cache_write: 5 }
claude-opus-5-6: { input: 4, output: 20, cache_read: 0.2, cache_write: 5 }
