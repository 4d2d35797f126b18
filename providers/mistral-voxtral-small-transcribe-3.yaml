description: Mistral Voxtral Small Transcribe 3
extends: mistral-voxtral-mini-transcribe-3
model: voxtral-small-transcribe-3
batch:
  price:
    per_audio_minute: 0.004
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
