"""A cell's reply is noticed even when its wake-up is lost."""

import asyncio
from queue import Empty

import pytest
import zmq
import zmq.asyncio
from jupyter_client.session import Session

from autograder.publish.lessons.kernels import new_kernel


def test_a_reply_that_arrives_during_a_send_is_noticed():
    async def converse():
        session = Session()
        with (
            zmq.asyncio.Context() as context,
            context.socket(zmq.PAIR) as ours,
            context.socket(zmq.PAIR) as kernels,
        ):
            ours.bind("inproc://shell")
            kernels.connect("inproc://shell")
            channel = new_kernel().client().shell_channel_class(ours, session)
            waiting = asyncio.ensure_future(channel.get_msg(600))
            await asyncio.sleep(0.01)
            session.send(kernels, "execute_reply")
            zmq.Socket.shadow(ours.underlying).get(zmq.EVENTS)  # what a send does, at times
            assert (await asyncio.wait_for(waiting, 30))["msg_type"] == "execute_reply"
            with pytest.raises(Empty):
                await channel.get_msg(0.6)

    asyncio.run(converse())
