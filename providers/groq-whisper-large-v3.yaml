description: Whisper large-v3 on Groq
extends: groq-whisper-large-v3-turbo
model: whisper-large-v3
batch:
  price:
    per_audio_minute: 0.00185 # $0.111 an hour.
    minimum_seconds: 10
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
