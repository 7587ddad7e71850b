"""Installs Postgres, pgvector and Redis from conda-forge, once for all of a user's stacks."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from antahkarana.contracts.errors import Unavailable
from antahkarana.utils.settings import DATABASE_URL, REDIS_URL

PACKAGES = ("postgresql=18", "pgvector>=0.8", "redis-server>=7")


def prefix() -> Path:
    """Return where to install. For root it is outside its home, which `nobody` can't read."""
    base = Path("/var/cache/antahkarana") if os.geteuid() == 0 else user_cache_path("antahkarana")
    return base / "postgres-18"


def program(name: str) -> str:
    return str(prefix() / "bin" / name)


def install() -> None:
    done = prefix() / ".installed"
    if done.exists():
        return
    umask = os.umask(0o022)
    try:
        prefix().parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix().with_suffix(".lock")):
            if not done.exists():
                print("Installing Postgres, pgvector and Redis (once).", file=sys.stderr)
                shutil.rmtree(prefix(), ignore_errors=True)
                asyncio.run(_fetch())
                done.touch()
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"Postgres and Redis can't be installed from conda-forge ({str(error)[:200]}). Check "
            f"the network, or set {DATABASE_URL} and {REDIS_URL} to servers of your own."
        ) from error
    finally:
        os.umask(umask)


async def _fetch() -> None:
    import rattler

    cache = prefix().with_name("downloads")
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix(), cache_dir=cache, show_progress=True)
    shutil.rmtree(cache, ignore_errors=True)
