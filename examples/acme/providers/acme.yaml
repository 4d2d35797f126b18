description: Acme's recognizer, as this repository builds it
batch:
  adapter: acme_stt:transcribe
  formats: []  # never the original file, so always 16 kHz mono WAV
  price: {per_audio_minute: 0.004}
