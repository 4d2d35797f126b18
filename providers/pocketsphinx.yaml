description: PocketSphinx on this machine, English only
model: en-us
batch:
  adapter: pocketsphinx
streaming:
  adapter: pocketsphinx
  concurrency: 2 # A stream takes about a tenth of a core.
