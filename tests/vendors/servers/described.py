"""Servers for the generic adapters, whose profiles are in `../providers`."""

import base64

from aiohttp import web

from tests.vendors.loopback import FAULT, Server, only, require
from tests.vendors.servers.deepgram import Nova
from tests.vendors.servers.mistral import Mistral

_JOB = "job #1?"


class DescribedNova(Nova):
    profiles = ("described-nova",)


class DescribedVoxtral(Mistral):
    profiles = ("described-voxtral",)


class DescribedJobs(Server):
    profiles = ("described-jobs",)
    polls = 0

    def routes(self):
        return {
            "POST /models/{model:.+}/jobs": self.submit,
            "GET /jobs/{job}": self.poll,
            "GET /jobs/{job}/text": self.result,
            "DELETE /jobs/{job}": self.delete,
        }

    def authorize(self, request):
        require("Authorization" not in request.headers, "the key belongs in the query")
        require(request.match_info.get("job", _JOB) == _JOB, "no such job", 404)
        self.check_key(request.query.get("token"))

    async def submit(self, request):
        body = await request.json()
        only(body, "audio language terms")
        self.hear_file(base64.b64decode(body["audio"]["data"]))
        self.heard.model, self.heard.language = request.match_info["model"], body.get("language")
        self.heard.key_terms = body.get("terms", [])
        self.heard.stored.add(_JOB)
        return web.json_response({"job": {"id": _JOB}}, status=201)

    async def poll(self, request):
        self.polls += 1
        if self.script.fault == "error":
            return web.json_response({"state": "failed", "reason": FAULT})
        return web.json_response({"state": "finished" if self.polls > 1 else "running"})

    async def result(self, request):
        require(self.polls > 1, "the job is still running", 409)
        texts = [None] if self.text is None else self.text.split()
        return await self.transcript(request, {"segments": [{"text": text} for text in texts]})

    async def delete(self, request):
        self.heard.stored.remove(_JOB)
        return web.Response(status=204)
