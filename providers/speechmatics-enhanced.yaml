description: Speechmatics Enhanced
model: enhanced
api_key_env: SPEECHMATICS_API_KEY
batch:
  adapter: speechmatics
  base_url: https://eu1.asr.api.speechmatics.com/v2
  concurrency: 10 # An account may start 10 jobs a second.
  requests_per_minute: 600
  price:
    per_audio_minute: 0.0125 # $0.75 an hour
    as_of: 2027-01-02
    source: https://www.speechmatics.com/pricing, as quoted by third parties in August 2026
streaming:
  adapter: speechmatics
  base_url: wss://eu.rt.speechmatics.com/v2
  concurrency: 2 # The free plan's limit. Pro allows 50.
  price:
    per_audio_minute: 0.013333333333 # $0.80 an hour
    as_of: 2027-01-02
    source: https://www.speechmatics.com/pricing, as quoted by third parties in August 2026
