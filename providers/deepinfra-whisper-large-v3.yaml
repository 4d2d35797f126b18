# No dated price was found.
description: Whisper large-v3 on DeepInfra
extends: deepinfra-whisper-large-v3-turbo
model: openai/whisper-large-v3
