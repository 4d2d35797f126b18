description: Google Gemini Transcribe 1
extends: gemini-3.8-flash
model: gemini-transcribe-1
batch:
  api: interactions
  max_seconds: 28800
  price:
    per_million_tokens: {input: 1.25, output: 7.5}
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
