import asyncio

import pytest

from pytest_stt.errors import ProviderError
from tests.vendors.conversation import Conversation
from tests.vendors.replay import adapter, events

SOLARIA = "gladia-solaria-1"


def test_a_region_goes_in_the_query_and_the_issued_token_is_concealed():
    http = Conversation({"id": "s1", "url": "wss://live.invalid/v2/live?token=t0ken"})
    asyncio.run(adapter(SOLARIA, "streaming", params={"region": "us-west"}).address(http))
    (request,) = http.requests
    assert (request["url"], "region" in request["json"]) == ("/v2/live?region=us-west", False)
    assert (http.concealed, http.clean_ups) == ("t0ken", ["DELETE /v2/live/s1"])


@pytest.mark.parametrize("detail", [{"error": "broken"}, {"data": {"message": "broken"}}])
def test_an_error_has_its_reason_in_either_place(detail):
    with pytest.raises(ProviderError, match="error: broken"):
        events(adapter(SOLARIA, "streaming"), {"type": "error", **detail})
