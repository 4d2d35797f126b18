description: Deepgram Nova-3, switching among ten languages
extends: deepgram-nova-3
batch:
  language: multi
  price:
    per_audio_minute: 0.0052
    surcharges: {key_terms: 0.0013}
    as_of: 2027-01-02
    source: https://deepgram.com/pricing, by way of a third party's notes of 2026
streaming:
  language: multi
  price:
    per_audio_minute: 0.0092
    surcharges: {key_terms: 0.0013}
    as_of: 2027-01-02
    source: https://deepgram.com/pricing, by way of LiteLLM 1.115.1's price list
