description: Mistral Voxtral Mini Transcribe Realtime 3
model: voxtral-mini-transcribe-realtime-3-0
api_key_env: MISTRAL_API_KEY
streaming:
  adapter: mistral
  base_url: wss://api.mistral.ai
  concurrency: 2 # A free account was seen to allow 1 request a second.
  requests_per_minute: 60
  price:
    per_audio_minute: 0.008
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
