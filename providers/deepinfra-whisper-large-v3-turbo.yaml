description: Whisper large-v3-turbo on DeepInfra
model: openai/whisper-large-v3-turbo
api_key_env: DEEPINFRA_TOKEN
batch:
  adapter: openai
  base_url: https://api.deepinfra.com/v1
  concurrency: 16 # An account may have 200 for each model.
  formats: [wav, mp3]
  price:
    per_audio_minute: 0.0002
    as_of: 2027-01-02
    source: https://deepinfra.com/openai/whisper-large-v3-turbo
