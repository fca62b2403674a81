"""A request goes through the proxy that this computer names for its address, and trusts the system's certificates."""

import os
import re
import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import quote

import httpx
import socksio
import truststore

from wsd_desk.errors import DeskError
from wsd_desk.files.waiting import Poll, PollingBackend

_WANTS_PASSWORD = re.compile(r"407|Invalid username|Requested NO AUTH")  # as httpcore words a refusal
_NOT_TLS = "WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"
_have_worked: set[str] = set()
"""These proxies have relayed an answer, so their failures may pass."""


class RouteError(DeskError):
    """A certificate or a proxy stands in the way, and asking again will not help."""


class Routes(httpx.BaseTransport):
    """This names what fails on the way to a server. A `direct` one goes through no proxy.

    httpx's own choice of proxy fails on `[::1]` in `NO_PROXY`, and ignores the exceptions set in Windows and macOS.
    A proxy's failure that may pass is an `httpx.ProxyError` whose words can be shown.
    """

    def __init__(self, direct: bool, poll: Poll) -> None:
        self._direct, self._poll = direct, poll
        self._transports: dict[tuple[str, str], httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        proxy = "" if self._direct else _proxy_for(url)
        if (proxy, url.scheme) not in self._transports:
            self._transports[proxy, url.scheme] = _transport(proxy, url.scheme, self._poll)
        trace = request.extensions["trace"] = _Trace()
        try:
            response = self._transports[proxy, url.scheme].handle_request(request)
        except (httpx.TransportError, socksio.SOCKSError) as error:
            at_proxy = proxy and not trace.is_past_proxy
            if problem := _tls_problem(error, _name(proxy) if at_proxy else url.host):
                raise RouteError(problem) from None
            if at_proxy:
                raise _proxy_failure(proxy, url, error) from None
            raise
        if response.status_code == 407:
            response.close()
            raise _proxy_failure(proxy, url, httpx.ProxyError("407"))
        _have_worked.add(proxy)
        return response

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


class _Trace:
    """This follows httpcore's steps, to tell a failure of the proxy from one beyond it."""

    is_past_proxy = False

    def __call__(self, event: str, details: dict[str, Any]) -> None:
        if event == "http11.send_request_headers.started":
            self.is_past_proxy = details["request"].method != b"CONNECT"
        elif event in ("proxy.start_tls.started", "socks.start_tls.started"):
            self.is_past_proxy = True


def _proxy_for(url: httpx.URL) -> str:
    """Return the proxy's address, with the signs in its password escaped, or nothing if there is none."""
    proxies = urllib.request.getproxies()
    proxy = (proxies.get(url.scheme) or proxies.get("all", "")).strip().strip('"')  # cmd.exe keeps both
    if not proxy or _is_excepted(url, proxies.get("no", "")):
        return ""
    scheme, rest = proxy.split("://", 1) if "://" in proxy else ("http", proxy)
    login, at, host = rest.rpartition("@")
    return f"{'socks5' if scheme == 'socks' else scheme}://{quote(login, ':%')}{at}{host}"


def _is_excepted(url: httpx.URL, no_proxy: str) -> bool:
    """Python's own test knows neither `*.example.org` nor `10.0.0.0/8`."""
    for entry in re.findall(r"[^,;\s]+", no_proxy):
        with suppress(ValueError):
            if fnmatch(url.host, entry) if "*" in entry else ip_address(url.host) in ip_network(entry, False):
                return True
    return any(map(urllib.request.proxy_bypass, {url.host, url.netloc.decode()}))


def _transport(proxy: str, scheme: str, poll: Poll) -> httpx.HTTPTransport:
    context, is_secure_proxy = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), proxy.startswith("https:")
    if (scheme == "https" or is_secure_proxy) and (bundle := os.environ.get("SSL_CERT_FILE")):
        try:
            context.load_verify_locations(bundle)
        except OSError:
            raise RouteError(
                f"SSL_CERT_FILE names {bundle}, which is not a file of certificates in the PEM format."
            ) from None
    try:
        through = proxy and httpx.Proxy(proxy, ssl_context=context if is_secure_proxy else None)
        transport = httpx.HTTPTransport(context, proxy=through or None)
    except (ValueError, httpx.InvalidURL):  # its message could quote the proxy's password
        raise RouteError(
            "The proxy in this computer's settings cannot be used: it must be an http, https or socks5 address."
        ) from None
    transport._pool._network_backend = PollingBackend(poll)  # httpx has no argument for it
    return transport


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _tls_problem(error: Exception, host: str) -> str:
    """Describe a handshake that failed, unless it only broke off."""
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"The certificate of {host} is not trusted: {getattr(cause, 'verify_message', cause)}. If your network "
                "inspects traffic, add its certificate to this computer's, or name the file in SSL_CERT_FILE."
            )
        if type(cause) is ssl.SSLError:
            advice = " Its address may have to start with http://." * (cause.reason in _NOT_TLS)
            return f"No secure connection to {host} could be agreed ({cause.reason}).{advice}"
    return ""


def _name(proxy: str) -> str:
    return f"the proxy {httpx.URL(proxy).netloc.decode()}" if proxy else "the proxy on the way"


def _variable(url: httpx.URL) -> str:
    """Name the variable that decides this address's proxy. One in lower case outranks its twin."""
    names = [case(f"{scheme}_proxy") for scheme in (url.scheme, "all") for case in (str.lower, str.upper)]
    return next(filter(os.environ.get, names), names[1])


def _proxy_failure(proxy: str, url: httpx.URL, error: Exception) -> Exception:
    scheme, said = proxy.partition(":")[0] or "http", str(error).rstrip(".")
    advice, may_pass = " Check this computer's proxy settings.", proxy in _have_worked
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        problem = "cannot be reached"
    elif isinstance(error, httpx.TimeoutException):
        problem = "did not answer in time"
    elif not isinstance(error, httpx.ProxyError):
        problem = f"does not answer as {'a SOCKS5' if scheme.startswith('socks') else 'an HTTP'} proxy"
    elif _WANTS_PASSWORD.match(said):
        problem = f"wants a user name and password, or did not accept them{' (407)' * said.startswith('407')}"
        advice, may_pass = f" Give them in {_variable(url)}, as {scheme}://user:password@host:port.", False
    else:
        problem, advice = f"refused the connection to {url.host}: {said}", ""
        may_pass = may_pass and not said.startswith("4")
    problem = f"{_name(proxy)} {problem}"
    return httpx.ProxyError(problem) if may_pass else RouteError(f"T{problem[1:]}.{advice}")
