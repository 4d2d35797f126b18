description: Google Gemini 3.5 Flash-Lite, prompted to transcribe
extends: gemini-3.8-flash
model: gemini-3.5-flash-lite
batch:
  price:
    per_million_tokens: {input: 0.3, output: 2.5}
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
