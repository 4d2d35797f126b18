description: AssemblyAI Universal-Streaming, English
model: universal-streaming-english
api_key_env: ASSEMBLYAI_API_KEY
streaming:
  adapter: assemblyai
  base_url: wss://streaming.assemblyai.com
  concurrency: 5
  requests_per_minute: 5 # The free plan's limit on new streams. Paid accounts start at 100.
