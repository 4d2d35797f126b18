description: Speechmatics Melia 1, multilingual
model: melia-1
api_key_env: SPEECHMATICS_API_KEY
batch:
  adapter: speechmatics
  base_url: https://eu1.asr.api.speechmatics.com/v2
  concurrency: 10 # An account may start 10 jobs a second.
  requests_per_minute: 600
  price:
    per_audio_minute: 0.004 # $0.24 an hour
    as_of: 2027-01-02
    source: https://www.speechmatics.com/pricing, as quoted by third parties in August 2026
