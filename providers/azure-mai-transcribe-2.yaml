# The only price found was a promotion that may have ended.
description: Microsoft MAI-Transcribe-2 on Azure Speech
extends: azure-fast-transcription
model: MAI-Transcribe-2
batch:
  params:
    enhancedMode: {modelOptions: {transcribeStyle: verbatim}}
