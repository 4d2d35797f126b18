description: Mistral's protocol, for a multipart upload, JSON frames and increments
model: voxtral-realtime
api_key_env: MISTRAL_API_KEY
batch:
  adapter: http
  base_url: https://vendor.invalid/v1
  path: audio/transcriptions
  form: {file: "{audio}", model: "{model}", language: "{language}", context_bias: "{key_terms}"}
streaming:
  adapter: websocket
  base_url: wss://vendor.invalid/v1/audio/transcriptions/realtime
  query: {model: "{model}"}
  opening:
    type: session.update
    session:
      audio_format: {encoding: pcm_s16le, sample_rate: "{sample_rate}"}
      language: "{language}"
      context_bias: "{key_terms}"
  ready: {type: session.updated}
  audio: {type: input_audio.append, audio: "{audio_base64}"}
  signal: [{type: input_audio.flush}]
  partial: {type: transcription.text.delta}
  partials: append
  final: {type: transcription.done}
