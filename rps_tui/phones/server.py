"""Starting and stopping the phones' server, on a thread of its own."""

import asyncio
import errno
import logging
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import uvicorn

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.phones import addresses, routes
from rps_tui.phones.joining import Joining
from rps_tui.phones.store import ClassView, PhoneStore
from rps_tui.phones.throttle import FairConnection

USUAL_PORTS = range(8765, 8785)
_SAVING_THREADS = 16

# With no handler, Python prints a malformed request's warning over the projected screen.
logging.getLogger("uvicorn").addHandler(logging.NullHandler())


class PhoneServer:
    """Serves one class's phones from now until `stop`, or raises a UserError with advice.

    With no `host` it listens on all of the laptop's addresses. With no `port` it takes the one
    that this class had before. `on_change` is called on other threads, after each save. `view` is
    the store's first, so that no phone hears from a class without its decisions.
    """

    def __init__(
        self,
        folder: Path,
        host: str | None = None,
        port: int | None = None,
        on_change: Callable[[], None] = lambda: None,
        view: ClassView | None = None,
    ) -> None:
        self._host = host or addresses.ALL
        self.store = PhoneStore(folder, on_change, view or ClassView())
        self.joining = Joining(self.store)
        try:
            self._socket = self._listen(port)
        except UserError:
            self.store.close()
            raise
        self.port: int = self._socket.getsockname()[1]
        self.started = time.monotonic()
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                routes.Routes(self.store, self.joining).app,
                http=FairConnection,
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                headers=routes.HEADERS,
                backlog=128,
                timeout_graceful_shutdown=1,
            )
        )
        self._thread = threading.Thread(target=self._run, name="phones", daemon=True)
        self._thread.start()
        try:
            self.store.remember(port=self.port)
        except UserError:
            self.stop()
            raise

    def stop(self) -> None:
        """Stop listening, and wait for saves that are under way."""
        self._uvicorn.should_exit = True
        self._thread.join()
        self._socket.close()
        self.store.close()

    def addresses(self) -> list[addresses.Address]:
        """List the addresses that phones might reach, from the one to show. It may be empty."""
        if self._host != addresses.ALL:
            return [addresses.Address(self._host, "")]
        found = addresses.own_addresses()
        ips = [address.ip for address in found]
        at = ips.index(self.store.access.address) if self.store.access.address in ips else 0
        return found[at:] + found[:at]

    def url(self, ip: str) -> str:
        """Return the address of the page, with the class's code."""
        host = f"[{ip}]" if ":" in ip else ip
        return f"http://{host}:{self.port}/{self.store.access.code}"

    def _listen(self, port: int | None) -> socket.socket:
        remembered = self.store.access.port
        if port is not None:
            ports = [port]
        elif remembered and self.store.groups():  # Their rounds are tied to the address.
            ports = [remembered]
        else:
            ports = [remembered or USUAL_PORTS[0], *USUAL_PORTS]
        family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
        for each in ports:
            try:
                return socket.create_server((self._host, each), family=family)
            except OSError as error:
                failure = error
        raise UserError(self._advice(failure, ports[0]))

    def _advice(self, error: OSError, port: int) -> str:
        if error.errno == errno.EADDRNOTAVAIL:
            return (
                f"{self._host} is not an address of this laptop. Leave out --host to use them all."
            )
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            return f"cannot listen on port {port}: {disk.describe_error(error)}"
        advice = f"port {port} is busy or reserved. Close the program that has it, such as "
        advice += "another rps-tui, or choose another with --port."
        if self.store.groups():
            advice += f" Phones that have joined know only port {self.store.access.port}."
        return advice

    def _run(self) -> None:
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(_SAVING_THREADS, "phones"))
        loop.set_exception_handler(lambda _, context: logging.getLogger("uvicorn").error(context))
        serving = asyncio.create_task(self._uvicorn.serve([self._socket]))
        while not (await asyncio.wait([serving], timeout=1))[0]:
            await asyncio.to_thread(self.store.refresh)
