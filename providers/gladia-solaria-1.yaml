description: Gladia Solaria-1
model: solaria-1
api_key_env: GLADIA_API_KEY
batch:
  adapter: gladia
  base_url: https://api.gladia.io
  concurrency: 3 # The free plan's limit. Paid plans allow 25.
  price:
    per_audio_minute: 0.010166666667 # $0.61 an hour
    as_of: 2026-07-15
    source: https://www.gladia.io/pricing, Starter plan, as quoted by a third party
streaming:
  adapter: gladia
  base_url: https://api.gladia.io
  concurrency: 1 # The free plan's limit. Paid plans allow 30.
  price:
    per_audio_minute: 0.0125 # $0.75 an hour
    as_of: 2027-01-02
    source: https://www.gladia.io/pricing, Starter plan, as quoted by a third party
