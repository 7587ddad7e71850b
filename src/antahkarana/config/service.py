"""Changes the current tuning, for every worker."""

from dataclasses import dataclass

from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import versions
from antahkarana.models.admin.versions import TuningRow
from antahkarana.models.db.database import Database
from antahkarana.utils.documents import Document


@dataclass(frozen=True)
class ConfigService:
    database: Database

    def apply_tuning(self, document: Document) -> None:
        if LayerID.VIVEKA in document.parse(Tuning).disabled:
            raise document.mistake(
                ["disabled"], "viveka enforces the policy, and can't be switched off."
            )
        with self.database.begin() as db:
            versions.add(db, TuningRow, document.content)

    def revert_tuning(self) -> None:
        with self.database.begin() as db:
            if versions.current(db)[1] is None:
                raise Conflict("The tuning has never been changed, so there is nothing to undo.")
            versions.add(db, TuningRow, versions.newest(db, TuningRow, back=1))
