description: Azure Speech fast transcription
api_key_env: AZURE_SPEECH_KEY
batch:
  adapter: azure
  base_url: ${AZURE_SPEECH_ENDPOINT} # https://RESOURCE.cognitiveservices.azure.com
  concurrency: 8
  requests_per_minute: 600 # The S0 tier's. The free tier has no fast transcription.
  price:
    per_audio_minute: 0.006 # $0.36 an hour.
    round_up_seconds: 1
    as_of: 2026-10-31
    source: Azure's retail price list, as quoted by third parties
