"""What each subject's calls share."""

from antahkarana.client.services import Services
from antahkarana.tasks.runtime import Runtime


class ClientBase:
    """The services to which the client's calls delegate. `Antahkarana` builds them."""

    _services: Services
    _runtime: Runtime
