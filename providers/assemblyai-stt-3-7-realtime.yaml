description: AssemblyAI STT 3.7 realtime, for note-taking
model: assemblyai-stt-3-7-realtime
api_key_env: ASSEMBLYAI_API_KEY
streaming:
  adapter: assemblyai
  base_url: wss://streaming.assemblyai.com
  concurrency: 5
  requests_per_minute: 5 # The free plan's limit on new streams. Paid accounts start at 100.
  price:
    per_session_minute: 0.005 # $0.30 an hour
    as_of: 2027-01-02
    source: https://www.assemblyai.com/pricing, as listed by LiteLLM 1.115.1
