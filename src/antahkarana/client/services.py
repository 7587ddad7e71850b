"""Builds the services behind a client, on one runtime."""

from antahkarana.audit.service import AuditService
from antahkarana.config.access import AccessService
from antahkarana.config.service import ConfigService
from antahkarana.gate.calls import Calls
from antahkarana.gate.claims import Claims
from antahkarana.gate.service import GateService
from antahkarana.gate.standing_service import StandingService
from antahkarana.memory.documents.service import DocumentService
from antahkarana.memory.graph import GraphService
from antahkarana.memory.person.profile import ProfileService
from antahkarana.memory.write.editing import EditingService
from antahkarana.runs.aims import GoalService
from antahkarana.runs.approvals import Approvals
from antahkarana.runs.browsing import BrowsingService
from antahkarana.runs.inspection import InspectionService
from antahkarana.runs.service import RunService
from antahkarana.runs.tenants import TenantService
from antahkarana.scheduler.service import CycleService
from antahkarana.store.service import StoreService
from antahkarana.tasks.runtime import build_runtime
from antahkarana.utils.settings import Servers


class Services:
    def __init__(self, servers: Servers) -> None:
        self.runtime = runtime = build_runtime(servers)
        self.memory = runtime.memory
        self.graph = GraphService(runtime.memory)
        self.editing = EditingService(runtime.memory)
        self.profiles = ProfileService(self.editing)
        self.documents = DocumentService(runtime.memory)
        self.store = StoreService(runtime.database, runtime.encoder)
        self.runs = RunService(runtime)
        self.goals = GoalService(runtime)
        self.inspection = InspectionService(runtime)
        self.browsing = BrowsingService(runtime)
        self.cycles = CycleService(runtime)
        self.config = ConfigService(runtime.database)
        self.gate = GateService(runtime.database, runtime.policy_cache)
        self.standing = StandingService(runtime.database, runtime.policy_cache)
        self.tenants = TenantService(runtime)
        self.access = AccessService(runtime.database)
        self.calls = Calls(runtime.database, runtime.policy_cache)
        self.audit = AuditService(runtime.database)
        self.claims = Claims(runtime.database, runtime.policy_cache)
        self.approvals = Approvals(runtime)
