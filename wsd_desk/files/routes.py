"""A request goes through the proxy that this computer names for its address, and trusts the system's certificates."""

import os
import ssl
import urllib.request
from collections.abc import Iterator

import httpx
import socksio
import truststore

from wsd_desk.errors import DeskError


class RouteError(DeskError):
    """A certificate or a proxy stands in the way, and asking again will not help."""


class Routes(httpx.BaseTransport):
    """This names what fails on the way to a server. A `direct` one goes through no proxy.

    httpx's own choice of proxy fails on `[::1]` in `NO_PROXY`, and ignores the exceptions set in Windows and macOS.
    """

    def __init__(self, direct: bool) -> None:
        self._direct, self._answered = direct, False
        self._transports: dict[tuple[str, str], httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        proxy = "" if self._direct else _proxy_for(url)
        if (proxy, url.scheme) not in self._transports:
            self._transports[proxy, url.scheme] = _transport(proxy, url.scheme)
        try:
            response = self._transports[proxy, url.scheme].handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, socksio.SOCKSError) as error:
            if problem := _tls_problem(error, url.host):
                raise RouteError(problem) from None
            if not proxy:
                raise
            if self._answered and not str(error).startswith("407"):  # the proxy has worked, so this may pass
                raise httpx.ConnectError("") from None
            raise RouteError(_proxy_problem(proxy, error)) from None
        if response.status_code == 407:
            response.close()
            raise RouteError(_proxy_problem(proxy, httpx.ProxyError("407")))
        self._answered = True
        return response

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def _proxy_for(url: httpx.URL) -> str:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or any(map(urllib.request.proxy_bypass, {url.host, url.netloc.decode()})):
        return ""
    scheme, _, rest = proxy.rpartition("://")
    return f"{'socks5' if scheme == 'socks' else scheme or 'http'}://{rest}"


def _transport(proxy: str, scheme: str) -> httpx.HTTPTransport:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if scheme == "https" and (bundle := os.environ.get("SSL_CERT_FILE")):
        try:
            context.load_verify_locations(bundle)
        except OSError:
            raise RouteError(f"SSL_CERT_FILE names {bundle}, which is not a file of certificates.") from None
    try:
        through = proxy and httpx.Proxy(proxy, ssl_context=context if proxy.startswith("https:") else None)
        return httpx.HTTPTransport(context, proxy=through or None)
    except (ValueError, httpx.InvalidURL):  # its message could quote the proxy's password
        raise RouteError(
            "The proxy in this computer's settings cannot be used: it must be an http, https or socks5 address."
        ) from None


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
            return f"No secure connection to {host} could be agreed ({cause.reason})."
    return ""


def _proxy_problem(proxy: str, error: Exception) -> str:
    name = f"The proxy {httpx.URL(proxy).netloc.decode()}" if proxy else "A proxy on the way"
    if isinstance(error, socksio.SOCKSError):
        return f"{name} does not answer as a SOCKS5 proxy."
    if not isinstance(error, httpx.ProxyError):
        return f"{name} cannot be reached. Check this computer's proxy settings."
    if str(error).startswith("407"):
        return (
            f"{name} wants a user name and password, or did not accept them (407). "
            "Give them in HTTPS_PROXY, as http://user:password@host:port."
        )
    return f"{name} refused the connection: {str(error).rstrip('.')}."
