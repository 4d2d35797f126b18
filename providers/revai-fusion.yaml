description: Rev AI Fusion, several models combined, English only
model: fusion
api_key_env: REVAI_API_KEY
batch:
  adapter: revai
  base_url: https://api.rev.ai
  concurrency: 5 # The limit on uploads at once.
  requests_per_minute: 50 # Beyond 500 in 10 minutes jobs queue, which would count as response time.
