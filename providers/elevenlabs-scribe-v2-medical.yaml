description: ElevenLabs Scribe v2 Medical
model: scribe_v2_medical
api_key_env: ELEVENLABS_API_KEY
batch:
  adapter: elevenlabs
  base_url: https://api.elevenlabs.io
  concurrency: 2 # The free plan has 8 slots, and a file over 8 minutes takes up to 4 of them.
