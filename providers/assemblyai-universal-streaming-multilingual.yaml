extends: assemblyai-universal-streaming-english
description: AssemblyAI Universal-Streaming, multilingual
model: universal-streaming-multilingual
