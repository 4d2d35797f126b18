description: Whisper large-v3-turbo on Groq
model: whisper-large-v3-turbo
api_key_env: GROQ_API_KEY
batch:
  adapter: openai
  base_url: https://api.groq.com/openai/v1
  concurrency: 4
  requests_per_minute: 20 # The free tier's.
  formats: [wav, flac, mp3, m4a, ogg, webm]
  max_megabytes: 25
  price:
    per_audio_minute: 0.000666666667 # $0.04 an hour.
    minimum_seconds: 10
    as_of: 2027-01-02
    source: https://console.groq.com/docs/model/whisper-large-v3-turbo
