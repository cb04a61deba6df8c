"""A real nginx with TLS on loopback, in front of the phones' server, and phones that call it."""

import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPSConnection

from tests.conftest import NGINX
from tests.phones.browser import NAME
from tests.phones.clients import HOST, Phone, wait_until

PREFIX = "/rps/"

# The first is the one in docs/public-address.md. It sends "Host: 127.0.0.1:PORT".
STRIPS_PREFIX = "proxy_pass http://127.0.0.1:{port}/;"
KEEPS_PREFIX = """proxy_pass http://127.0.0.1:{port};
    proxy_set_header Host $http_host;
    proxy_set_header X-Forwarded-For $remote_addr;
    proxy_set_header X-Forwarded-Proto https;"""

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 768; }}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    listen {host}:{port} ssl;
    ssl_certificate certificate.pem;
    ssl_certificate_key key.pem;
    location {prefix} {{ {rule} }}
  }}
}}
"""
_NEW_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
    f"-keyout key.pem -out certificate.pem -subj /CN={NAME} -addext subjectAltName=IP:{HOST}"
)


class Proxy:
    """Has its address at once, so that the app can be given it before nginx starts."""

    def __init__(self, folder):
        self._folder = folder
        subprocess.run(_NEW_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=folder / "certificate.pem")
        with socket.create_server((HOST, 0)) as unused:
            self.port = unused.getsockname()[1]
        self.origin = f"https://{NAME}:{self.port}"
        self.url = self.origin + PREFIX

    @contextmanager
    def passing_to(self, app_port, rule=STRIPS_PREFIX):
        text = _CONFIGURATION.format(
            host=HOST, port=self.port, prefix=PREFIX, rule=rule.format(port=app_port)
        )
        (self._folder / "nginx.conf").write_text(text, "utf-8")
        command = (NGINX, "-p", self._folder, "-c", "nginx.conf", "-e", "error.log")
        with subprocess.Popen(command, cwd=self._folder) as nginx:
            try:
                # It writes this file once it has its port.
                wait_until(lambda: (self._folder / "nginx.pid").exists() or nginx.poll())
                assert nginx.poll() is None, "nginx did not start"
                yield
            finally:
                nginx.terminate()

    def request(self, method, path, body=None, headers=None):
        with closing(HTTPSConnection(HOST, self.port, timeout=20, context=self.tls)) as connection:
            connection.request(method, PREFIX + path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers


class ProxiedPhone(Phone):
    """A scripted phone that reaches the server only through the proxy."""

    def __init__(self, proxy, code, class_id, name="Owls", **fields):
        super().__init__(proxy.port, code, class_id, name, **fields)
        self.proxy = proxy

    def post(self, body, headers):
        return self.proxy.request("POST", "sync", body, {"Origin": self.proxy.origin} | headers)
