description: PocketSphinx on this machine, English only
model: en-us
batch:
  adapter: pocketsphinx
streaming:
  adapter: pocketsphinx
