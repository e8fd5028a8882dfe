import pytest
from django.test import Client


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "deletes_cookie"), [("image", False), ("empty", False), ("document", True)])
def test_only_a_page_deletes_the_cookie_of_a_session_that_has_ended(table, kind, deletes_cookie):
    client = Client(headers={"Host": "localhost", "Sec-Fetch-Dest": kind})
    client.cookies["sessionid"] = "a" * 32
    assert ("sessionid" in client.get("/sign-in/").cookies) == deletes_cookie
