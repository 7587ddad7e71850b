"""Servers with TLS, whose certificate is our own."""

import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from antahkarana.local.programs import program
from antahkarana.local.servers import free_ports
from tests import hosted
from tests.support import eventually


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A file with a key, and a certificate for `localhost` that is its own root."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=localhost")
    now = datetime.now(UTC)
    day = timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    path.write_bytes(private + signed.public_bytes(pem))
    return path


@pytest.fixture(scope="session")
def pooler(servers, certificate):
    """The port of a PgBouncer in front of the stack's Postgres."""
    hosted.add_role(servers.database_url)
    with hosted.pgbouncer(servers.database_url, certificate.read_text()) as port:
        yield port


@pytest.fixture
def own_redis(tmp_path, certificate):
    """Starts a Redis with the given options, and yields its plain port and its TLS port."""

    @contextmanager
    def start(*options):
        plain, secure = free_ports({"plain": 0, "secure": 0}).values()
        command = [program("redis-server"), "--bind", "127.0.0.1", "--save", "", *options]
        command += ["--port", plain, "--tls-port", secure, "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
        with subprocess.Popen(map(str, command), cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
            try:
                eventually(lambda: server.poll() is not None or hosted.is_listening(secure))
                assert server.poll() is None, "Redis did not start"
                yield plain, secure
            finally:
                server.kill()

    return start
