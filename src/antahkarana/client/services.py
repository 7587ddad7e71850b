"""The services behind a client. The HTTP and MCP surfaces also use those that it doesn't expose."""

from antahkarana.audit.service import AuditService
from antahkarana.client.arguments import TIMEOUT
from antahkarana.config.access import AccessService
from antahkarana.config.service import ConfigService
from antahkarana.gate.approvals import Approvals
from antahkarana.gate.calls import Calls
from antahkarana.gate.claims import Claims
from antahkarana.gate.service import GateService
from antahkarana.memory.editing import EditingService
from antahkarana.memory.graph import GraphService
from antahkarana.memory.store import StoreService
from antahkarana.scheduler.service import CycleService
from antahkarana.tasks.browsing import BrowsingService
from antahkarana.tasks.goals import GoalService
from antahkarana.tasks.inspection import InspectionService
from antahkarana.tasks.preview import preview
from antahkarana.tasks.runtime import build_runtime
from antahkarana.tasks.service import RunService, Wait
from antahkarana.utils.settings import Servers


class Services:
    def __init__(self, servers: Servers) -> None:
        self.runtime = runtime = build_runtime(servers)
        self.memory = runtime.memory
        self.graph = GraphService(runtime.memory)
        self.editing = EditingService(runtime.memory)
        self.store = StoreService(runtime.database, runtime.encoder)
        self.runs = RunService(runtime)
        self.goals = GoalService(runtime)
        self.inspection = InspectionService(runtime)
        self.browsing = BrowsingService(runtime)
        self.cycles = CycleService(runtime)
        self.config = ConfigService(runtime.database)
        self.gate = GateService(runtime.database, runtime.policy_cache)
        self.access = AccessService(runtime.database)
        self.calls = Calls(runtime.database, runtime.policy_cache)
        self.audit = AuditService(runtime.database)
        self.claims = Claims(runtime.database, runtime.policy_cache)
        self.approvals = Approvals(
            runtime.database,
            runtime.policy_cache,
            resume=self.runs.resume_runs,
            wait=lambda run_id: self.runs.result(run_id, Wait(TIMEOUT)),
            earlier_layers=lambda request: preview(runtime, request).objections,
        )
