"""Starting and stopping the phones' server, on a thread of its own."""

import asyncio
import errno
import logging
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import uvicorn

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.phones import addresses, routes, throttle
from rps_tui.phones.joining import Joining
from rps_tui.phones.store import ClassView, PhoneStore

USUAL_PORTS = range(8765, 8785)
_SAVING_THREADS = 16

# With no handler, Python prints a malformed request's warning over the projected screen.
logging.getLogger("uvicorn").addHandler(logging.NullHandler())


class PhoneServer:
    """Serves one class's phones from now until `stop`, or raises a UserError with advice.

    `url` is the public address of a proxy or tunnel that passes the phones' requests on to us.
    With no `host` it listens on all of the laptop's addresses or, given a `url`, only on loopback.
    With no `port` it takes the one that this class had before. `on_change` is called on other
    threads, after each save. `view` holds the class's decisions, for the very first replies.
    """

    def __init__(
        self,
        folder: Path,
        host: str | None = None,
        port: int | None = None,
        on_change: Callable[[], None] = lambda: None,
        view: ClassView | None = None,
        url: str | None = None,
    ) -> None:
        self.public_url = url
        self._host = host or (addresses.LOOPBACK if url else addresses.ALL)
        throttle.allow_enough_open_files()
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
                routes.Routes(self.store, self.joining, url).app,
                http=throttle.FairConnection,
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,  # By default it believes X-Forwarded-For from loopback.
                server_header=False,
                headers=routes.HEADERS,
                backlog=throttle.WAITING_CONNECTIONS,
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
        """List the addresses that phones might reach, if any. The one to show comes first."""
        if self.public_url or self._host != addresses.ALL:
            return [addresses.Address(self._host, "")]
        found = addresses.own_addresses()
        ips = [address.ip for address in found]
        at = ips.index(self.store.access.address) if self.store.access.address in ips else 0
        return found[at:] + found[:at]

    def url(self, ip: str) -> str:
        """Return the page's address, with the class's code. A public address replaces `ip`."""
        return (self.public_url or self.direct_url(ip)) + self.store.access.code

    def direct_url(self, ip: str) -> str:
        """Return the address of the server itself, such as "http://127.0.0.1:8765/"."""
        host = f"[{ip}]" if ":" in ip else ip
        return f"http://{host}:{self.port}/"

    def earlier_addresses(self) -> Counter[str | None]:
        """Count the groups whose phones last used another address than today's, by that address.

        None stands for the laptop's own address, with no proxy.
        """
        urls = self.store.access.public_urls
        used = (
            urls.get(group.id)
            for group in self.store.groups()
            if not (group.left_out or group.in_touch)
        )
        return Counter(url for url in used if url != self.public_url)

    def _listen(self, port: int | None) -> socket.socket:
        remembered = self.store.access.port
        if port is not None:
            ports = [port]
        elif self.public_url or (remembered and self.store.groups()):
            # A proxy, or a phone that has joined, would not find us on any other port.
            ports = [remembered or USUAL_PORTS[0]]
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
        if self.public_url:
            advice += " Your proxy or tunnel must use the same port."
        elif self.store.groups():
            advice += f" Phones that have joined know only port {self.store.access.port}."
        return advice

    def _run(self) -> None:
        # Windows' usual loop closes the listening socket if a connection is reset as it arrives.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(_SAVING_THREADS, "phones"))
        loop.set_exception_handler(lambda _, context: logging.getLogger("uvicorn").error(context))
        serving = asyncio.create_task(self._uvicorn.serve([self._socket]))
        while not (await asyncio.wait([serving], timeout=1))[0]:
            await asyncio.to_thread(self.store.refresh)
