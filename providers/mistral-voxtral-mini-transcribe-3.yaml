description: Mistral Voxtral Mini Transcribe 3
model: voxtral-mini-transcribe-3-0
api_key_env: MISTRAL_API_KEY
batch:
  adapter: mistral
  base_url: https://api.mistral.ai
  concurrency: 1 # A free account was seen to allow 1 request a second.
  requests_per_minute: 60
  max_megabytes: 500
  max_seconds: 3600
  price:
    per_audio_minute: 0.0035
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
