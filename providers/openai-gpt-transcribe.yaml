description: OpenAI GPT Transcribe, whose stream gives text only once a turn has ended
model: gpt-transcribe
api_key_env: OPENAI_API_KEY
batch:
  adapter: openai
  base_url: https://api.openai.com/v1
  concurrency: 8
  requests_per_minute: 500 # Tier 1.
  formats: [wav, flac, mp3, m4a, ogg, webm]
  max_megabytes: 25
  price:
    per_audio_minute: 0.0045
    as_of: 2027-01-02
    source: https://developers.openai.com/api/docs/models/gpt-transcribe
streaming:
  adapter: openai
  base_url: wss://api.openai.com/v1
  concurrency: 8
  max_seconds: 3500 # A connection lasts an hour at most.
  price:
    per_audio_minute: 0.0045
    as_of: 2027-01-02
    source: https://developers.openai.com/api/docs/models/gpt-transcribe
