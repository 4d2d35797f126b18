description: Deepgram Nova-3 Medical
extends: deepgram-nova-3
model: nova-3-medical
