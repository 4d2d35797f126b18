# The rate depends on the language, and no dated one was found for any but English.
description: Rev AI, with the model that it picks for each language
extends: revai-reverb
model: null
batch: {}
streaming: {}
