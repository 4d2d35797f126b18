description: Gladia Solaria-3, for English, French, German, Spanish and Italian
model: solaria-3
api_key_env: GLADIA_API_KEY
batch:
  adapter: gladia
  base_url: https://api.gladia.io
  concurrency: 3 # The free plan's limit. Paid plans allow 25.
  price:
    per_audio_minute: 0.010166666667 # $0.61 an hour
    as_of: 2026-07-15
    source: https://www.gladia.io/pricing, Starter plan, as quoted by a third party
