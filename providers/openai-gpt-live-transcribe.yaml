description: OpenAI GPT Live Transcribe
extends: openai-gpt-transcribe
model: gpt-live-transcribe
batch: null
streaming:
  price:
    per_audio_minute: 0.017
    as_of: 2027-01-02
    source: https://developers.openai.com/api/docs/models/gpt-live-transcribe
