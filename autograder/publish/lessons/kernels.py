"""A kernel in which to run a lesson."""

from queue import Empty
from typing import Any

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import Type

_LOOK_EVERY_SECONDS = 0.25


class _Channel(AsyncZMQSocketChannel):
    """nbclient answers an Output widget on the socket where it awaits the cell's reply. That can
    swallow the reply's wake-up, and one long wait would then last until the cell's time-out."""

    async def get_msg(self, timeout: float | None = None) -> dict[str, Any]:  # type: ignore[override]
        while timeout is None or timeout > _LOOK_EVERY_SECONDS:
            try:
                return await super().get_msg(_LOOK_EVERY_SECONDS)
            except Empty:
                timeout = timeout and timeout - _LOOK_EVERY_SECONDS
        return await super().get_msg(timeout)


class _Client(AsyncKernelClient):
    shell_channel_class = Type(_Channel)


def new_kernel() -> AsyncKernelManager:
    """With no folders to search, it is this installation's, whatever else is registered."""
    return AsyncKernelManager(
        kernel_name=NATIVE_KERNEL_NAME,
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        client_factory=_Client,
    )
