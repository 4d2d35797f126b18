description: Google Gemini 3.8 Flash, prompted to transcribe
model: gemini-3.8-flash
api_key_env: GEMINI_API_KEY
batch:
  adapter: gemini
  base_url: https://generativelanguage.googleapis.com/v1
  concurrency: 2
  price:
    per_million_tokens: {input: 0.75, output: 3.75}
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
