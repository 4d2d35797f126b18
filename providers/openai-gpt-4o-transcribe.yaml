description: OpenAI GPT-4o Transcribe, which ends on 2027-02-26
extends: openai-gpt-transcribe
model: gpt-4o-transcribe
batch:
  max_seconds: 540 # Its answer stops at 2,000 tokens, with no error.
  price:
    per_million_tokens: {audio_input: 6, text_input: 2.5, output: 10}
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
streaming:
  price:
    per_million_tokens: {audio_input: 6, text_input: 2.5, output: 10}
    as_of: 2027-01-02
    source: LiteLLM 1.115.1's price list
