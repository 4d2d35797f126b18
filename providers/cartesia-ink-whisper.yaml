description: Cartesia Ink-Whisper
model: ink-whisper
api_key_env: CARTESIA_API_KEY
batch:
  adapter: cartesia
  base_url: https://api.cartesia.ai
  concurrency: 4 # The free plan allows 8 over both modes.
  price:
    plans: # At 0.5 credits a second. Pro has 100,000, then $65 a million; Startup has 1,250,000.
      - {name: Pro, fee: 5, minutes: 3333.3333333333, overage_per_minute: 0.00195}
      - {name: Startup, fee: 49, minutes: 41666.6666666667}
    as_of: 2026-10-07
    source: https://cartesia.ai/pricing, as quoted by a third party
streaming:
  adapter: cartesia
  base_url: wss://api.cartesia.ai
  concurrency: 4
  price:
    plans: # At 1 credit a second. Pro has 100,000, then $65 a million; Startup has 1,250,000.
      - {name: Pro, fee: 5, minutes: 1666.6666666667, overage_per_minute: 0.0039}
      - {name: Startup, fee: 49, minutes: 20833.3333333333}
    as_of: 2026-10-07
    source: https://cartesia.ai/pricing, as quoted by a third party
