"""What all layers share: the base class, the run, their records, and the driver."""
