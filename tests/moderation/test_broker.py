import pytest
from kombu import Connection, Consumer, Queue

from moderation.broker import Transport


def test_an_idle_worker_is_not_kept_from_noticing_a_signal(tmp_path):
    options = {"folder": str(tmp_path), "polling_interval": 0.05}
    with Connection(transport=Transport, transport_options=options) as connection:
        heard = []
        with Consumer(connection, [Queue("work")], on_message=heard.append):
            with pytest.raises(TimeoutError):
                connection.drain_events(timeout=3600)
            connection.Producer().publish("nudge", routing_key="work")
            connection.drain_events(timeout=3600)
    assert [message.payload for message in heard] == ["nudge"]
