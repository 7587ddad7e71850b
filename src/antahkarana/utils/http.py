"""Our outgoing HTTP requests, through the proxy that the environment names."""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

from urllib3 import BaseHTTPResponse, PoolManager, ProxyManager
from urllib3.util import Url, parse_url

from antahkarana.utils.lazy import PerProcess


def post(url: str, headers: Mapping[str, str], **options: Any) -> BaseHTTPResponse:
    """Post once, and follow no redirect. `options` and the errors are those of urllib3.

    HTTP_PROXY, HTTPS_PROXY and NO_PROXY are honoured. A `user:password@` in the URL is sent as
    basic authentication, unless `headers` has an `Authorization`.
    """
    target = parse_url(url)
    proxy = None if _is_exempt(target) else getproxies().get(target.scheme or "")
    return _pools.get()(proxy).request(
        "POST",
        target._replace(auth=None).url,
        headers={**_login("Authorization", target), **headers},
        retries=False,
        redirect=False,
        **options,
    )


def _is_exempt(target: Url) -> bool:
    """Whether NO_PROXY has the host. The standard library reads no range such as 10.0.0.0/8."""
    for entry in getproxies().get("no", "").split(","):
        with suppress(ValueError):
            if ip_address((target.host or "").strip("[]")) in ip_network(
                entry.strip(), strict=False
            ):
                return True
    return bool(proxy_bypass(target.netloc or ""))


def _new_pool(proxy: str | None) -> PoolManager:
    if not proxy:
        return PoolManager()
    address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = _login("Proxy-Authorization", address)
    return ProxyManager(address._replace(auth=None).url, proxy_headers=login)


def _login(header: str, url: Url) -> dict[str, str]:
    if not url.auth:
        return {}
    user, _, password = url.auth.partition(":")
    return {header: f"Basic {b64encode(unquote_to_bytes(f'{user}:{password}')).decode()}"}


_pools = PerProcess(lambda: cache(_new_pool))
