# Extend this with your server's `base_url` and `model`, and `api_key_env` if it wants a key.
description: Any server with OpenAI's transcription call
model: whisper-1
batch:
  adapter: openai
  base_url: ${OPENAI_COMPATIBLE_BASE_URL:-http://localhost:8000/v1}
  formats: [] # 16 kHz mono WAV is the one form that every such server reads.
