description: Cartesia Ink 2, English only
model: ink-2
api_key_env: CARTESIA_API_KEY
streaming:
  adapter: cartesia
  base_url: wss://api.cartesia.ai
  concurrency: 8 # The free plan's limit.
  price:
    plans: # At 3 credits a second. Pro has 100,000, then $65 a million; Startup has 1,250,000.
      - {name: Pro, fee: 5, minutes: 555.5555555556, overage_per_minute: 0.0117}
      - {name: Startup, fee: 49, minutes: 6944.4444444444}
    as_of: 2026-10-07
    source: https://cartesia.ai/pricing, as quoted by a third party
