description: A JSON upload with the key in the query, and a job to poll
model: acme/large
api_key_env: JOBS_KEY
batch:
  adapter: http
  base_url: https://vendor.invalid
  path: /models/{model}/jobs
  query: {token: "{key}"}
  body: {audio: {data: "{audio_base64}"}, language: "{language}", terms: "{key_terms}"}
  error: {state: [failed, cancelled]}
  poll:
    job: job.id
    path: /jobs/{job}?token={key}
    done: {state: finished}
    result: /jobs/{job}/text?token={key}
    delete: /jobs/{job}?token={key}
  transcript: segments.*.text
