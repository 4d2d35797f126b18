# Extend this and change `model` to run any Hugging Face speech model.
description: OpenAI's Whisper tiny on this machine
model: openai/whisper-tiny
batch:
  adapter: transformers
  max_seconds: 30 # Whisper's window.
