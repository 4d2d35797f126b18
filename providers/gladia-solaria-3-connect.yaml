# Connect is Gladia's newer platform, with keys of its own. A US account uses us.api.gladia.io.
description: Gladia Solaria-3 on the Connect platform, EU
model: solaria-3
api_key_env: GLADIA_API_KEY
streaming:
  adapter: gladia
  base_url: https://eu.api.gladia.io
  concurrency: 1
  force_endpoint: true
