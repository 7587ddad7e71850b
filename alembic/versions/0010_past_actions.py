"""What rules and limits need of past actions outlasts their runs."""

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    pass
