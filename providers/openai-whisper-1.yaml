description: OpenAI Whisper, which ends on 2027-02-26
extends: openai-gpt-transcribe
model: whisper-1
batch:
  price:
    per_audio_minute: 0.006
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
streaming:
  price:
    per_audio_minute: 0.006
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
