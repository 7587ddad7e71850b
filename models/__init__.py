"""The tables, each with its named queries. A query takes a connection and never commits."""
