from antahkarana import Antahkarana

mind = Antahkarana.from_env()  # one for the process; it connects on first use, and survives a fork
