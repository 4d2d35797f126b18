description: AssemblyAI STT 3.7, and its realtime model for voice agents
api_key_env: ASSEMBLYAI_API_KEY
batch:
  adapter: assemblyai
  model: assemblyai-stt-3-7
  base_url: https://api.assemblyai.com
  concurrency: 5 # The free plan's limit. Further jobs queue, which would count as response time.
  price:
    per_audio_minute: 0.0035 # $0.21 an hour
    surcharges: {key_terms: 0.000833333333} # $0.05 an hour
    as_of: 2027-01-02
    source: >-
      https://www.assemblyai.com/pricing, as listed by LiteLLM 1.115.1.
      Key terms are at Universal-3.5 Pro's rate
streaming:
  adapter: assemblyai
  model: assemblyai-stt-3-7-realtime-agent
  base_url: wss://streaming.assemblyai.com
  concurrency: 5
  requests_per_minute: 5 # The free plan's limit on new streams. Paid accounts start at 100.
  price:
    per_session_minute: 0.0075 # $0.45 an hour
    as_of: 2027-01-02
    source: https://www.assemblyai.com/pricing, as listed by LiteLLM 1.115.1
