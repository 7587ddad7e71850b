"""No guess destroys a memory, and what was forgotten stays forgotten."""

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    pass
