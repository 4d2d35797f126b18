description: AssemblyAI Universal-2
model: universal-2
api_key_env: ASSEMBLYAI_API_KEY
batch:
  adapter: assemblyai
  base_url: https://api.assemblyai.com
  concurrency: 5 # The free plan's limit. Further jobs queue, which would count as response time.
  price:
    per_audio_minute: 0.0025 # $0.15 an hour
    as_of: 2027-01-02
    source: https://www.assemblyai.com/pricing, as listed by LiteLLM 1.115.1
