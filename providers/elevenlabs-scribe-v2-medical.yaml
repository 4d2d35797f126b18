description: ElevenLabs Scribe v2 Medical
model: scribe_v2_medical
api_key_env: ELEVENLABS_API_KEY
batch:
  adapter: elevenlabs
  base_url: https://api.elevenlabs.io
  concurrency: 8 # The free plan's limit. A file over 8 minutes takes up to 4 of them.
