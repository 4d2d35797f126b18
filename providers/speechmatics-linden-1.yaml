description: Speechmatics Linden 1, for voice agents
model: linden-1
api_key_env: SPEECHMATICS_API_KEY
streaming:
  adapter: speechmatics
  base_url: wss://eu.rt.speechmatics.com/v2
  concurrency: 2 # The free plan's limit. Pro allows 50.
  price:
    per_audio_minute: 0.006666666667 # $0.40 an hour
    as_of: 2027-01-02
    source: https://www.speechmatics.com/pricing, before discount, as quoted by a third party
